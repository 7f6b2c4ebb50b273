"""A report as text. Whatever came from the target is shown as text, never as markup or escapes."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import click

from mlprops.engine.verdicts import GROUPS
from mlprops.errors import printable
from mlprops.reports.causes import Cause, causes
from mlprops.reports.model import Report, Result, Verdict

WIDTH = 100
MARKS = {
    "held": ("✓", "green"),
    "violated": ("✗", "red"),
    "known": ("k", "yellow"),
    "inconclusive": ("?", "yellow"),
    "not-applicable": ("-", "bright_black"),
}


class Layout(NamedTuple):
    width: int = WIDTH

    def prose(self, text: str, indent: int, colour: str | None = None, hang: int = 0) -> str:
        first, rest = " " * indent, " " * (indent + hang)
        wrapper = textwrap.TextWrapper(self.width, first, rest, break_on_hyphens=False)
        return click.style(wrapper.fill(printable(text)), fg=colour)

    def report(self, report: Report) -> Iterator[str]:
        for result in report.results:
            yield from self.result(result, in_full=len(report.results) == 1)
        if report.interrupted:
            yield self.prose("Interrupted: this is what was known so far.", 0, "yellow")
        if len(report.results) > 1:
            wrong = sum(bool(result.violations) for result in report.results)
            unchecked = sum(bool(result.error) for result in report.results)
            ending = f", {unchecked} not checked." if unchecked else "."
            yield f"\n{len(report.results)} targets: {wrong} with violations{ending}"

    def result(self, result: Result, in_full: bool) -> Iterator[str]:
        name = click.style(printable(result.target), bold=True)
        if result.error:
            yield f"{name}: {click.style('could not check.', fg='red')} {printable(result.error)}"
            return
        settings = {"precision": result.precision, **result.conventions, **result.probed}
        facts = ", ".join(f"{setting}={value}" for setting, value in settings.items())
        yield name
        yield self.prose(f"as {result.kind}: {facts}", 2, "bright_black", hang=2)
        if in_full:
            yield from ["", *_matrix(result), ""]
        for cause in causes(result):
            yield from [*self.cause(cause), ""]
        yield from self.remarks(result, in_full)
        mark, colour = MARKS["violated" if result.violations else "held"]
        counts = [
            f"{result.statuses[s]} {s.replace('-', ' ')}" for s in MARKS if result.statuses[s]
        ]
        declined = f", {result.declined} declined" if result.declined else ""
        extent = f"({result.cases} cases{declined}, {result.seconds:.1f} s)"
        yield self.prose(f"{mark} {', '.join(counts)}  {extent}", 2, colour)

    def cause(self, cause: Cause) -> Iterator[str]:
        verdict = cause.first
        title = f"✗ {verdict.name} ({verdict.group})   {verdict.statement}"
        yield self.prose(title, 2, "red", hang=4)
        # Code is not wrapped, so that it can be copied.
        for code in verdict.counterexample["code"] if verdict.counterexample else ():
            yield click.style(f"      {printable(code)}", fg="cyan")
        yield self.prose(verdict.message, 6)
        if cause.others:
            yield self.prose(f"Also fails: {cause.listing}.", 6, "bright_black")

    def remarks(self, result: Result, in_full: bool) -> Iterator[str]:
        for verdict in result.invariants:
            label = f"{verdict.name} ({verdict.group})"
            if verdict.status == "known":
                yield self.prose(f"k {label} is known to fail: {verdict.reason}", 2, "yellow", 2)
            if verdict.no_longer_fails:
                advice = "its saved counterexample no longer fails. Take it off the known failures."
                yield self.prose(f"! {label}: {advice}", 2, "yellow", 2)
        if result.unsupported:
            lacks = ", ".join(result.unsupported).replace("NoneType", "None")
            yield self.prose(
                f"- It always raises on {lacks}; that counts as declining.", 2, "yellow", 2
            )
        needs = dict.fromkeys(
            verdict.message.removeprefix("Needs ").removesuffix(".")
            for verdict in result.invariants
            if verdict.status == "not-applicable"
        )
        if needs:
            yield self.prose(
                f"- More could be checked with: {'; '.join(needs)}.", 2, "bright_black", 2
            )
        if in_full and result.statuses["inconclusive"]:
            yield self.prose(
                "? Too few cases could be judged; more --effort may help.", 2, "yellow"
            )


def _matrix(result: Result) -> Iterator[str]:
    """Invariants by groups: the verdict, and the number of cases behind it."""
    rows: dict[str, dict[str, Verdict]] = {}
    for verdict in result.invariants:
        rows.setdefault(printable(verdict.name), {})[verdict.group] = verdict
    groups = [group for group in GROUPS if any(group in row for row in rows.values())]
    width = max(map(len, ["cases judged", *rows])) + 2
    yield click.style(f"  {'cases judged':<{width}}{'  '.join(groups)}", fg="bright_black")
    for name, row in rows.items():
        line = f"  {name:<{width}}"
        for group in groups[: 1 + max(map(groups.index, row))]:
            mark, colour = MARKS[row[group].status] if group in row else ("", None)
            cell = f"{mark} {row[group].cases or ''}" if mark else ""
            line += click.style(cell.rstrip(), fg=colour) + " " * (
                len(group) + 2 - len(cell.rstrip())
            )
        yield line.rstrip()


def plain(lines: Iterable[str]) -> str:
    return click.unstyle("\n".join(lines))


def as_text(report: Report) -> str:
    return plain(Layout().report(report))


def finding_as_text(verdict: Verdict) -> str:
    return plain(Layout().cause(Cause(verdict, [])))
