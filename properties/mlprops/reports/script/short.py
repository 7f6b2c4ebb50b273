"""The script for a crash, or for an output that has just one right value."""

from typing import Any

import numpy as np

from mlprops.engine.findings import Finding
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge, Outcome
from mlprops.reports.counterexample import (
    array_code,
    input_code,
    on_copies,
    outputs_read,
    used_inputs,
)
from mlprops.reports.script.borrow import Borrowed


def check(finding: Finding, judge: Judge, declines: list[str], borrowed: Borrowed) -> str:
    """The script's body, or "" if the finding is not that simple."""
    fit = finding.fit
    if fit.derived:
        return ""
    if finding.outcome.detail in [failure.text for failure in fit.run.failures.values()]:
        calls, test = list(outputs_read(fit).values()), []
    elif key := _output_with_one_right_value(finding, judge):
        calls, test = _fetch(fit, key), _compare(finding, fit.outputs[key].labels)
    else:
        return ""
    steps = on_copies(fit, [*fit.run.lines.steps, *calls])
    lines = [f"{n} = {input_code(fit.case, n, a)}" for n, a in used_inputs(fit, steps).items()]
    if finding.needs_seed:
        borrowed.imports.add("import random")
        lines += [f"np.random.seed({fit.case.seed})", f"random.seed({fit.case.seed})"]
    caught = f"({', '.join(declines)})" if len(declines) > 1 else declines[0]
    lines += ["try:", *(f"    {step}" for step in steps), f"except {caught}:"]
    lines += ['    print("It now declines this input. Fixed.")', "    sys.exit()", ""]
    return "\n".join([*lines, *test, 'print("Fixed.")'])


def _compared(outcome: Outcome) -> tuple[Any, Any, Any]:
    return (outcome.violation and outcome.violation.compared) or (None, None, None)


def _output_with_one_right_value(finding: Finding, judge: Judge) -> str | None:
    """The output that was compared, if what was expected of it owes nothing to any output."""
    fit, (got, expected, _) = finding.fit, _compared(finding.outcome)
    key = next((key for key, value in fit.found.items() if value is got), None)
    if key is None or expected is None:
        return key
    if expected.dtype.kind == "f" and not np.isfinite(expected).all():
        return None
    if any(np.shape(_compared(rival)[0]) != got.shape for rival, _ in finding.rivals):
        return None
    other = got if fit.outputs[key].labels else np.arange(got.size).reshape(got.shape) - 1.7 * got
    alone = Fit(fit.case, fit.run, {key: other}, fit.outputs, fit.eps, judge)
    expected_then = _compared(judge.outcome(finding.invariant, alone))[1]
    return key if np.array_equal(expected_then, expected) else None


def _fetch(fit: Fit, key: str) -> list[str]:
    stacked, output = fit.run.lines.stacked, fit.outputs[key]
    lines = [f"got = {fit.run.sources[key.removesuffix('(X)') if stacked else key]}"]
    if key.startswith("transform"):
        lines.append('got = got.toarray() if hasattr(got, "toarray") else got')
    if stacked and (output.on_training_rows or "queries" in output.code):
        part = "len(queries):" if output.on_training_rows else ":len(queries)"
        lines.append(f"got = np.asarray(got)[{part}]")
    return lines


def _compare(finding: Finding, are_labels: bool) -> list[str]:
    got, expected, within = _compared(finding.outcome)
    if expected is None:
        return [
            "if not np.isfinite(np.asarray(got, float)).all():",
            '    sys.exit(f"Still wrong: got {got}")',
        ]
    outcomes = [finding.outcome, *(rival for rival, _ in finding.rivals)]
    values = dict.fromkeys(
        array_code(np.broadcast_to(_compared(o)[1], got.shape)) for o in outcomes
    )
    if are_labels and np.isfinite(within).all():
        tolerance, right = [], "np.all(got == expected)"
    elif are_labels:
        tolerance, right = (
            [f"tied = {array_code(np.isinf(within))}"],
            "np.all((got == expected) | tied)",
        )
    elif np.isfinite(within).all() and within.max() <= 4 * within.min():
        tolerance, right = [], f"np.all(abs(got - expected) <= {within.min():.1e})"
    else:
        tolerance = [f"tolerance = {array_code(within)}"]
        right = "np.all((abs(got - expected) <= tolerance) | np.isinf(tolerance))"
    if len(values) == 1:
        lines = [f"expected = {next(iter(values))}", f"if not {right}:"]
    else:
        conventions = f"accepted = [{', '.join(values)}]  # One for each convention."
        lines = [conventions, f"if not any({right} for expected in accepted):"]
    wanted = "expected" if len(values) == 1 else "accepted"
    return [
        f"got = np.asarray(got{'' if are_labels else ', float'}).reshape({got.shape})",
        *tolerance,
        *lines,
        f'    sys.exit(f"Still wrong: got {{got}}, expected {{{wanted}}}")',
    ]
