"""A report as text. Whatever came from the target is shown as text, never as markup or escapes."""

import io
from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from mlprops.engine.verdicts import GROUPS
from mlprops.reports.causes import Cause, causes
from mlprops.reports.model import Report, Result, Verdict

MARKS = {
    "held": ("✓", "green"),
    "violated": ("✗", "bold red"),
    "known": ("k", "yellow"),
    "inconclusive": ("?", "yellow"),
    "not-applicable": ("-", "dim"),
}


def safe(text: str, style: str = "") -> Text:
    return Text("".join(c if c.isprintable() else ascii(c)[1:-1] for c in text), style)


def as_text(report: Report) -> str:
    return _rendered(_report(report))


def finding_as_text(verdict: Verdict) -> str:
    return _rendered(_cause(Cause(verdict, [])))


def _rendered(parts: Iterator[RenderableType]) -> str:
    page = io.StringIO()
    _print(Console(file=page, width=100, force_jupyter=False, color_system=None), parts)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def show(report: Report, console: Console) -> None:
    _print(console, _report(report))


def _print(console: Console, parts: Iterator[RenderableType]) -> None:
    for part in parts:
        # Code is left whole, so that it can be copied.
        console.print(part, soft_wrap=isinstance(part, Text) and bool(part.no_wrap))


def _report(report: Report) -> Iterator[RenderableType]:
    for result in report.results:
        yield from _result(result, in_full=len(report.results) == 1)
    if report.interrupted:
        yield Text("Interrupted: this is what was known so far.", "yellow")
    if len(report.results) > 1:
        wrong = sum(bool(result.violations) for result in report.results)
        unchecked = sum(bool(result.error) for result in report.results)
        summary = f"\n{len(report.results)} targets: {wrong} with violations"
        yield Text(summary + (f", {unchecked} not checked." if unchecked else "."), "bold")


def _indented(text: Text, columns: int) -> Padding:
    return Padding(text, (0, 0, 0, columns), expand=False)


def _result(result: Result, in_full: bool) -> Iterator[RenderableType]:
    if result.error:
        line = safe(f"{result.target}: could not check. ", "bold red") + safe(
            result.error, "not bold default"
        )
        line.no_wrap = True
        yield line
        return
    yield safe(result.target, "bold")
    if in_full:
        settings = {"precision": result.precision, **result.conventions, **result.probed}
        facts = ", ".join(f"{name}={value}" for name, value in settings.items())
        yield _indented(safe(f"as {result.kind}: {facts}", "dim"), 2)
        yield Padding(_matrix(result), (1, 0, 1, 2), expand=False)
    for cause in causes(result):
        yield from _cause(cause)
        yield Text()
    for verdict in result.invariants:
        label = f"{verdict.name} ({verdict.group})"
        if verdict.status == "known":
            yield _indented(safe(f"k {label} is known to fail: {verdict.reason}", "yellow"), 2)
        if verdict.no_longer_fails:
            advice = "its saved counterexample no longer fails. Take it off the known failures."
            yield _indented(safe(f"! {label}: {advice}", "bold yellow"), 2)
    needs = dict.fromkeys(
        verdict.message.removeprefix("Needs ").removesuffix(".")
        for verdict in result.invariants
        if verdict.status == "not-applicable"
    )
    if needs and in_full:
        yield _indented(safe(f"- More could be checked with: {'; '.join(needs)}.", "dim"), 2)
    yield _indented(_summary(result), 2)


def _summary(result: Result) -> Text:
    statuses = result.statuses
    mark, style = MARKS["violated" if result.violations else "held"]
    counts = ", ".join(f"{statuses[s]} {s.replace('-', ' ')}" for s in MARKS if statuses[s])
    declined = f", {result.declined} declined" if result.declined else ""
    return Text(f"{mark} {counts}", style) + Text(
        f"  ({result.cases} cases{declined}, {result.seconds:.1f} s)", "not bold dim default"
    )


def _matrix(result: Result) -> Table:
    """Invariants by groups: the verdict, and the number of cases behind it."""
    cells: dict[str, dict[str, Text]] = {}
    for verdict in result.invariants:
        mark, style = MARKS[verdict.status]
        cells.setdefault(verdict.name, {})[verdict.group] = Text(
            f"{mark} {verdict.cases or ''}", style
        )
    groups = [group for group in GROUPS if any(group in row for row in cells.values())]
    table = Table(
        "cases judged", *groups, box=None, pad_edge=False, header_style="dim", padding=(0, 1, 0, 0)
    )
    for name, row in cells.items():
        table.add_row(safe(name), *(row.get(group, "") for group in groups))
    return table


def _cause(cause: Cause) -> Iterator[RenderableType]:
    verdict = cause.first
    title = safe(f"✗ {verdict.name} ({verdict.group})", "bold red")
    yield _indented(Text.assemble(title, "   ", safe(verdict.statement)), 2)
    for code in verdict.counterexample["code"] if verdict.counterexample else ():
        line = safe(f"      {code}", "cyan")
        line.no_wrap = True
        yield line
    yield _indented(safe(verdict.message), 6)
    if cause.others:
        yield _indented(safe(f"Also fails: {cause.listing}.", "dim"), 6)
