import sys
import warnings

from measure import hardware, save
from measure.speed.checker import checker, commands, interfaces, own_data, throughput
from measure.speed.references import references

warnings.simplefilter("ignore")
for part in (references, checker, interfaces, own_data, throughput, commands):
    if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
        print(f"\n{part.__doc__}")
        rows = {}
        for name, figures in part():
            rows[name] = figures
            print(f"{name:<30}", *(f"{figure:>10g}" for figure in figures), flush=True)
        save("speed", {part.__name__: rows, "hardware": hardware()})
