"""The script for a finding that takes the invariant itself to judge."""

import textwrap

from mlprops.engine.case import Case
from mlprops.engine.findings import Finding, attempts
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge
from mlprops.engine.outputs import Output
from mlprops.reports.counterexample import (
    array_code,
    family,
    input_code,
    on_copies,
    outputs_read,
    used_inputs,
)
from mlprops.reports.script.borrow import Borrowed
from mlprops.reports.script.rerun import Rerun
from mlprops.targets.worker.wire import plain


def check(
    finding: Finding, judge: Judge, declines: list[str], borrowed: Borrowed
) -> tuple[str, str]:
    """The data and the calls, which go before the copied code; and the lines that go after it."""
    fit, case, kind = finding.fit, finding.fit.case, judge.kind
    borrowed.add(plain)
    invariant = borrowed.add(finding.invariant.check)
    shows_overwriting = "overwritten" in borrowed.attributes
    compares_runs = "latitude" in borrowed.attributes

    inputs = [f"    {name!r}: {input_code(case, name, a)}," for name, a in case.inputs.items()]
    blocks, runs = ["\n".join(["inputs = {", *inputs, "}"])], []
    keys = {"classes_"}  # Its mere presence in a kind tells a classifier.
    for number, each in enumerate(family(fit), 1):
        keys |= {*outputs_read(each), *each.consulted}
        blocks.append(_function(f"run_{number}", each, shows_overwriting))
        runs.append(f"(run_{number}, {kind.sizes(each.case.inputs)}, {each.run.lines.stacked})")

    outputs = [
        _output_code(o, borrowed, compares_runs) for k, o in kind.outputs.items() if k in keys
    ]
    stress = case.stress and "SimpleNamespace({})".format(
        ", ".join(
            f"{n}={getattr(case.stress, n)!r}" for n in (*vars(case.stress), "offset", "scale")
        )
    )
    taken = sorted({name for each in family(fit) for name in each.consulted if judge.takes(name)})
    conventions = [dict(each.case.conventions) for each in (fit, *(f for _, f in finding.rivals))]
    borrowed.attributes.add("judge")
    ending = [
        f"runs = [{', '.join(runs)}]",
        "outputs = [",
        *(f"    {output}," for output in outputs),
        "]",
        "cases = [",
        f"    {borrowed.add(Case)}(inputs, {dict(case.params)!r}, conventions, {case.seed},",
        f"         {stress}, None, {case.narrow!r})",
        f"    for conventions in {conventions!r}",
        "]",
        f"checker = {borrowed.add(Rerun)}(runs, outputs, {taken!r}, {fit.eps!r})",
        f"for attempt in range({attempts(fit)}):  # A random failure may not show every time.",
        f"    checker.judge({invariant}, cases, [{', '.join(declines)}])",
        'print("Fixed.")',
    ]
    return "\n\n".join(blocks), "\n".join(ending)


def _function(name: str, fit: Fit, shows_overwriting: bool) -> str:
    """One run, as a function of its inputs."""
    read, lines = outputs_read(fit), fit.run.lines
    if fit.is_oracle:
        values = ", ".join(f"{key!r}: {array_code(fit.found[key])}" for key in read)
        body = ["# What scikit-learn answers.", f"return {{{values}}}"]
    else:
        # Snapshots, unless the point is what later steps do to the very arrays.
        pattern = "{!r}: {}" if lines.then else "{!r}: plain({})"
        answers = ", ".join(pattern.format(*each) for each in read.items())
        body = [*lines.steps, f"answers = {{{answers}}}", *lines.then, "return answers"]
    body = body if shows_overwriting else on_copies(fit, body)
    arguments = ", ".join([*used_inputs(fit, body), "**_"])
    return f"def {name}({arguments}):\n" + textwrap.indent("\n".join(body), "    ")


def _output_code(output: Output, borrowed: Borrowed, compares_runs: bool) -> str:
    names = ["axes", "labels", "finite", "parse"]
    names += ["latitude", "signless", "given_the_model"] if compares_runs else []
    values = {name: getattr(output, name) for name in names}
    details = [
        f"{name}={borrowed.add(value) if callable(value) else repr(value)}"
        for name, value in values.items()
        if value != getattr(Output, name)
    ]
    return f"{borrowed.add(Output)}({', '.join([repr(output.key), repr(output.code), *details])})"
