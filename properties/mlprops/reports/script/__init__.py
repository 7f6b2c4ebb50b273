"""Write a finding as a script that needs only NumPy and the target.

It exits 1 while the bug is there, and 0 once it is fixed. Where an output has one right value, the
script is a few lines that compare with it (`short`). Otherwise it carries a copy of the invariant,
so that any right answer passes (`long`).
"""

import os
import re
import textwrap
from pathlib import Path

from mlprops.engine.findings import Finding
from mlprops.engine.judge import Judge
from mlprops.errors import printable
from mlprops.reports.counterexample import family
from mlprops.reports.script import long, short
from mlprops.reports.script.borrow import Borrowed
from mlprops.targets.process import MEMORY_LIMIT
from mlprops.targets.source import Source
from mlprops.targets.worker.foreign import Program

WATCHED = """
# It hangs or ends the process, so this script runs itself as a child, and watches.
if "--child" not in sys.argv:
    command = [sys.executable, __file__, "--child"]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
    try:
        said = child.communicate(timeout={seconds:g})[0]
    except subprocess.TimeoutExpired:
        said = b""
        os.killpg(child.pid, 9)
    sys.exit(0 if b"Fixed." in said else "Still wrong: it did not finish.")
"""
MEMORY_CAP = f"import resource\nresource.setrlimit(resource.RLIMIT_DATA, [{MEMORY_LIMIT}] * 2)"
IMPORT_ALLOWANCE = 5


def is_short(finding: Finding, judge: Judge) -> bool:
    return bool(short.check(finding, judge, ["NotImplementedError"], Borrowed()))


def write(finding: Finding, message: str, judge: Judge) -> str:
    fit, source, borrowed = finding.fit, judge.target.source, Borrowed()
    borrowed.imports |= {"import sys", "import numpy as np"}
    may_refuse = judge.kind.group(fit.case) != "definition"
    declines = ["NotImplementedError", *["ValueError"] * may_refuse]
    target = _load_target(source, borrowed)
    setup, ending = "", short.check(finding, judge, declines, borrowed)
    if not ending:
        setup, ending = long.check(finding, judge, declines, borrowed)
    copied = borrowed.code() and f"# ---- Copied from mlprops. ----\n\n{borrowed.code()}"

    failures = [failure for each in family(fit) for failure in each.run.failures.values()]
    watch = ""
    if any(f.sort in ("hung", "died") or "SystemExit" in f.text for f in failures):
        borrowed.imports |= {"import os", "import subprocess"}
        watch = WATCHED.format(seconds=judge.target.timeout + IMPORT_ALLOWANCE)
        watch += MEMORY_CAP if any("GB of memory" in f.text for f in failures) else ""
    if re.search(r"(?<![\w.])(inf|nan)\b", setup + ending):
        borrowed.imports.add("from numpy import inf, nan")

    versions = ", ".join(f"{n} {v}" for n, v in judge.target.signature.versions.items())
    header = _comment(
        "Found by mlprops. Exits 1 while the bug is there, and 0 once it is fixed.",
        f"{source.label} violates {finding.invariant.name}. {finding.invariant.statement}",
        f"{message} ({versions})" if versions else message,
    )
    imports = "\n".join(sorted(borrowed.imports, key=lambda line: (line[0] == "f", line)))
    parts = [setup, copied, target] if source.command else [target, setup, copied]
    return (
        "\n\n".join(part.strip() for part in [header, imports, watch, *parts, ending] if part)
        + "\n"
    )


def _comment(*paragraphs: str) -> str:
    """Text from the target may hold anything, so it is escaped and kept inside comments.

    None of it goes in the first two lines, where Python looks for the name of an encoding.
    """
    return "\n#\n".join(
        textwrap.fill(printable(text), 100, initial_indent="# ", subsequent_indent="# ")
        for text in paragraphs
    )


def _load_target(source: Source, borrowed: Borrowed) -> str:
    if source.command:
        return f"target = {borrowed.add(Program)}({source.command!r})"
    if source.pickled:
        name = source.name if source.name.isidentifier() else "your_function"
        advice = f"# Define {name} here, with whatever it imports."
        return f"{advice}\n{textwrap.dedent(source.definition)}\ntarget = {name}"
    module, folder = source.module, "."
    if source.file:
        module, folder = Path(source.file).stem, os.path.dirname(source.file)
        while os.path.exists(os.path.join(folder, "__init__.py")):
            folder, module = os.path.dirname(folder), f"{os.path.basename(folder)}.{module}"
    package = Path(folder, module.partition(".")[0])
    is_local = source.file or package.is_dir() or package.with_suffix(".py").is_file()
    lines = [f"sys.path.insert(0, {os.path.relpath(folder)!r})"] if is_local else []
    if all(map(str.isidentifier, module.split("."))) and source.name.isidentifier():
        return "\n".join([*lines, f"from {module} import {source.name} as target"])
    borrowed.imports |= {"from importlib import import_module", "from operator import attrgetter"}
    return "\n".join([*lines, f"target = attrgetter({source.name!r})(import_module({module!r}))"])
