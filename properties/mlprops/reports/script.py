"""Write a finding as a script that needs only NumPy and the target.

It exits 1 while the bug is there, and 0 once it is fixed. Where an output has one right value, the
script is a few lines that compare with it. Otherwise it carries a copy of the invariant, so that
any right answer passes.
"""

import os
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from mlprops.engine.case import Case
from mlprops.engine.findings import Finding
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge
from mlprops.engine.outputs import Output
from mlprops.reports.borrow import Borrowed
from mlprops.reports.counterexample import array_code, family, input_code, outputs_read, used_inputs
from mlprops.reports.rerun import Rerun
from mlprops.targets.source import Source
from mlprops.targets.worker.foreign import Program

WATCHED = """
# It hangs or ends the process, so the script runs again as a child, and watches that.
if "--child" not in sys.argv:
    child = subprocess.Popen([sys.executable, __file__, "--child"], stdout=subprocess.PIPE, start_new_session=True)
    try:
        said = child.communicate(timeout={seconds:g})[0]
    except subprocess.TimeoutExpired:
        said = b""
        os.killpg(child.pid, 9)
    sys.exit(0 if said.rstrip().endswith(b"Fixed.") else "Still wrong: it did not finish.")
"""
MEMORY_CAP = "import resource\nresource.setrlimit(resource.RLIMIT_DATA, (4 * 2**30, 4 * 2**30))"
IMPORT_ALLOWANCE = 10


def write(finding: Finding, message: str, judge: Judge) -> str:
    fit, source, borrowed = finding.fit, judge.target.source, Borrowed()
    borrowed.imports |= {"import sys"}
    excused = judge.kind.group(fit.case) != "definition"
    declines = "(NotImplementedError, ValueError)" if excused else "(NotImplementedError,)"
    target = _load_target(source, borrowed)
    short = _short_check(finding, judge, declines, borrowed)
    check, ending = ("", short) if short else _long_check(finding, judge, declines, borrowed)
    copied = borrowed.code()

    failures = [f for each in family(fit) for f in each.run.failures.values()]
    watch = ""
    if any(f.sort in ("hung", "died") or "SystemExit" in f.text for f in failures):
        borrowed.imports |= {"import os", "import subprocess"}
        watch = WATCHED.format(seconds=judge.target.timeout + IMPORT_ALLOWANCE)
        watch += MEMORY_CAP if any("GB of memory" in f.text for f in failures) else ""
    if re.search(r"\b(inf|nan)\b(?<!np\.inf)", check + ending):
        borrowed.imports.add("from numpy import inf, nan")
    versions = ", ".join(map(" ".join, judge.target.signature.versions.items()))
    header = _comment(
        f"{source.label} violates {finding.invariant.name}. {finding.invariant.statement}",
        message,
        f"Found by mlprops, with {versions}. Exits 1 while the bug is there, and 0 once it is fixed.",
    )
    imports = "\n".join(
        sorted(borrowed.imports | {"import numpy as np"}, key=lambda s: (s[0] == "f", s))
    )
    copied = copied and f"# ---- Copied from mlprops. ----\n\n{copied}"
    parts = [copied, target, ending] if source.command else [target, check, copied, ending]
    if source.command:
        parts.insert(0, check)
    return "\n\n".join(part.strip() for part in [header, imports, watch, *parts] if part) + "\n"


def _comment(*paragraphs: str) -> str:
    """Text from the target may hold anything, so it is escaped and kept inside comments."""
    printable = ("".join(c if c.isprintable() else ascii(c)[1:-1] for c in p) for p in paragraphs)
    # Python would take "coding:" in the first two lines for the file's encoding.
    return "#\n#\n" * ("coding" in paragraphs[0]) + "\n#\n".join(
        textwrap.fill(text, 100, initial_indent="# ", subsequent_indent="# ") for text in printable
    )


def _load_target(source: Source, borrowed: Borrowed) -> str:
    if source.command:
        return f"target = {borrowed.add(Program)}({source.command!r})"
    if source.pickled:
        definition = textwrap.dedent(source.definition) or f"# Define {source.name} here."
        return f"{definition}\ntarget = {source.name if source.name.isidentifier() else None}"
    module, folder = source.module, "."
    if source.file:
        module, folder = Path(source.file).stem, os.path.dirname(source.file)
        while os.path.exists(os.path.join(folder, "__init__.py")):
            folder, module = os.path.dirname(folder), f"{os.path.basename(folder)}.{module}"
    # A script's own folder is on the path, but the one that the check was run from is not.
    lines = [f"sys.path.insert(0, {os.path.relpath(folder)!r})"]
    if all(map(str.isidentifier, module.split("."))) and source.name.isidentifier():
        return "\n".join([*lines, f"from {module} import {source.name} as target"])
    borrowed.imports |= {"import importlib", "from operator import attrgetter"}
    return "\n".join(
        [*lines, f"target = attrgetter({source.name!r})(importlib.import_module({module!r}))"]
    )


def _steps(fit: Fit, lines: Iterable[str], keep_inputs: bool = True) -> list[str]:
    """If the target overwrites its inputs it gets copies, as it did when it was checked."""
    steps = "\n".join(lines)
    for name in fit.run.overwritten if keep_inputs else ():
        steps = re.sub(rf"(?<![\w.']){name}(?![\w=]| =)", f"{name}.copy()", steps)
    return steps.splitlines()


def _short_check(finding: Finding, judge: Judge, declines: str, borrowed: Borrowed) -> str:
    fit, violation = finding.fit, finding.outcome.violation
    read = outputs_read(fit)
    if fit.derived or not violation:
        return ""
    if str(violation) in [failure.text for failure in fit.run.failures.values()]:
        calls, test = list(read.values()), []
    elif key := _output_with_one_right_value(finding, judge):
        got, expected, within = violation.compared or (None, None, None)
        code = fit.run.sources[key.removesuffix("(X)") if fit.run.lines.stacked else key]
        labels = fit.outputs[key].labels
        dense = 'got.toarray() if hasattr(got, "toarray") else got' if got.ndim == 2 else "got"
        calls = [f"got = {code}", f"got = np.asarray({dense}{'' if labels else ', float'})"]
        if fit.run.lines.stacked and "queries" in fit.outputs[key].code + key.replace(
            "(X)", "queries"
        ):
            calls[1] += "[len(queries):]" if key.endswith("(X)") else "[:len(queries)]"
        if expected is None:
            test = ["if not np.isfinite(got).all():", '    sys.exit(f"Still wrong: got {got}")']
        else:
            expected, within = np.broadcast_to(expected, got.shape), np.asarray(within, float)
            tolerance = f"{within.max():.1e}" if np.ptp(within) == 0 else array_code(within)
            right = (
                f"(got == expected) | np.isinf(tolerance)"
                if labels
                else "(abs(got - expected) <= tolerance) | np.isinf(tolerance)"
            )
            test = [
                f"expected = {array_code(expected)}",
                f"tolerance = {tolerance}",
                "got = got.reshape(expected.shape)",
                f"if not np.all({right}):",
                '    sys.exit(f"Still wrong: got {got}, expected {expected}")',
            ]
    else:
        return ""
    steps = _steps(fit, [*fit.run.lines.steps, *calls])
    inputs = [f"{n} = {input_code(fit.case, n, a)}" for n, a in used_inputs(fit, steps).items()]
    borrowed.imports.add("import random")
    seeding = f"np.random.seed({fit.case.seed})\nrandom.seed({fit.case.seed})"
    attempt = ["try:", *(f"    {step}" for step in steps), f"except {declines}:"]
    excuse = ['    print("It now declines this input. Fixed.")', "    sys.exit()"]
    return "\n".join([*inputs, seeding, "", *attempt, *excuse, *test, 'print("Fixed.")'])


def _output_with_one_right_value(finding: Finding, judge: Judge) -> str | None:
    """The output that was compared, if what was expected of it owes nothing to the outputs."""
    fit, violation = finding.fit, finding.outcome.violation
    got, expected, _ = (violation and violation.compared) or (None, None, None)
    key = next((key for key, value in fit.found.items() if value is got), None)
    if key is None or expected is None:
        return key
    changed = {
        name: np.arange(value.size).reshape(value.shape) - 1.5 * value
        if isinstance(value, np.ndarray)
        and value.dtype.kind == "f"
        and not fit.outputs[name].labels
        else value
        for name, value in fit.found.items()
        if name.removesuffix("(X)") == key.removesuffix("(X)")
    }
    alone = Fit(fit.case, fit.run, {key: changed[key]}, fit.outputs, fit.eps, judge)
    again = judge.outcome(finding.invariant, alone).violation
    is_same = again and again.compared and np.array_equal(again.compared[1], expected)
    return key if is_same else None


def _long_check(
    finding: Finding, judge: Judge, declines: str, borrowed: Borrowed
) -> tuple[str, str]:
    fit, case, kind = finding.fit, finding.fit.case, judge.kind
    invariant = borrowed.add(finding.invariant.check)
    shows_overwriting = "overwritten" in borrowed.attributes
    compares_runs = "latitude" in borrowed.attributes
    inputs = [f"    {n!r}: {input_code(case, n, array)}," for n, array in case.inputs.items()]
    blocks, runs, keys = ["\n".join(["inputs = {", *inputs, "}"])], [], {"classes_"}
    for number, each in enumerate(family(fit), 1):
        read = outputs_read(each)
        keys |= {*read, *each.consulted}
        if each.is_oracle:
            values = ", ".join(f"{key!r}: {array_code(each.found[key])}" for key in read)
            body = ["# What scikit-learn answers.", f"return {{{values}}}"]
        else:
            answers = f"outputs = {{{', '.join(f'{k!r}: {code}' for k, code in read.items())}}}"
            body = [*each.run.lines.steps, answers, *each.run.lines.then, "return outputs"]
        body = _steps(each, body, not shows_overwriting)
        arguments = ", ".join([*used_inputs(each, body), "**_"])
        function = f"def run_{number}({arguments}):\n" + textwrap.indent("\n".join(body), "    ")
        blocks.append(function)
        runs.append(f"(run_{number}, {kind.sizes(each.case.inputs)}, {each.run.lines.stacked})")

    outputs = [
        _output_code(o, fit, borrowed, compares_runs) for k, o in kind.outputs.items() if k in keys
    ]
    stress = (
        case.stress
        and f"SimpleNamespace(effect={case.stress.effect!r}, space={case.stress.space!r}, offset={case.stress.offset!r}, scale={case.stress.scale!r})"
    )
    takes = [
        name
        for name in (*kind.inputs, *kind.parameters, "fit_transform", "partial_fit", "fit_predict")
        if judge.takes(name)
    ]
    borrowed.attributes.add("judge")
    ending = [
        f"runs = [{', '.join(runs)}]",
        "outputs = [",
        *(f"    {output}," for output in outputs),
        "]",
        f"case = {borrowed.add(Case)}(inputs, {dict(case.params)!r}, {dict(case.conventions)!r},",
        f"            {case.seed}, {stress}, None, {case.narrow!r})",
        f"checker = {borrowed.add(Rerun)}(iter(runs), outputs, {takes!r}, {fit.eps!r})",
        f"checker.judge({invariant}, case, {declines})",
    ]
    return "\n\n".join(blocks), "\n".join(ending)


def _output_code(output: Output, fit: Fit, borrowed: Borrowed, compares_runs: bool) -> str:
    names = ["axes", "labels", "finite", "parse"]
    names += ["latitude", "signless", "given_the_model"] if compares_runs else []
    values = {name: getattr(output, name) for name in names}
    details = [
        f"{name}={borrowed.add(value) if callable(value) else repr(value)}"
        for name, value in values.items()
        if value != getattr(Output, name)
    ]
    return f"{borrowed.add(Output)}({', '.join([repr(output.key), repr(output.code), *details])})"
