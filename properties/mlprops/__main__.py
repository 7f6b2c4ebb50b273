from mlprops.cli import main

main(prog_name="mlprops")
