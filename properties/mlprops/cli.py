"""The command line. Heavy imports wait until a command needs them."""

from __future__ import annotations

import contextlib
import gc
import io
import random
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlprops import kinds
from mlprops.errors import CouldNotCheck, printable
from mlprops.options import EFFORTS, PRECISIONS, literal

if TYPE_CHECKING:
    from mlprops.reports.model import Report

FILE = click.Path(dir_okay=False, path_type=Path)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CouldNotCheck as problem:
            click.echo(
                f"mlprops: {printable(str(problem))}",
                err=True,
            )
            sys.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mlprops")
def main() -> None:
    """Check an implementation of a classical machine-learning algorithm against its definition."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has a tick.


def _pairs(
    ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise CouldNotCheck(f"{option.opts[0]} takes NAME=VALUE, not {text!r}.")
        pairs.setdefault(name.strip(), []).append(value.strip())
    return pairs


def _seed(ctx: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text == "random":
        return random.randrange(10**6)
    if text is not None and not text.isdecimal():
        raise CouldNotCheck(f"--seed takes a whole number or 'random', not {text!r}.")
    return None if text is None else int(text)


def _saving_options(command: Callable[..., None]) -> Callable[..., None]:
    folder = click.Path(file_okay=False, path_type=Path)
    for option in (
        click.option(
            "--scripts", type=folder, help="Save a reproduction script for each violation."
        ),
        click.option("--html", type=FILE, help="Save the report as one self-contained page."),
        click.option("--json", type=FILE, help="Save the report as JSON, for tools and replay."),
    ):
        command = option(command)
    return command


@main.command()
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option("--as", "kind", metavar="KIND", help="What it implements, if its name does not tell.")
@click.option(
    "--param",
    "choices",
    multiple=True,
    callback=_pairs,
    metavar="NAME=VALUE",
    help="Fix a parameter. Repeat it to list values to draw from.",
)
@click.option(
    "--convention",
    "conventions",
    multiple=True,
    callback=_pairs,
    metavar="NAME=VALUE",
    help="Declare or pin a convention.",
)
@click.option(
    "--match-sklearn", is_flag=True, default=None, help="Pin every convention to scikit-learn's."
)
@click.option("--only", multiple=True, metavar="GROUP|INVARIANT", help="Judge only these.")
@click.option("--skip", multiple=True, metavar="GROUP|INVARIANT", help="Leave these out.")
@click.option("--precision", type=click.Choice(PRECISIONS), help="[default: probed]")
@click.option("--effort", type=click.Choice(list(EFFORTS)), help="[default: standard]")
@click.option("--seed", callback=_seed, metavar="N|random", help="Chooses the cases. [default: 0]")
@click.option(
    "--jobs",
    type=int,
    metavar="N",
    help="Worker processes. [default: one a target, up to the cores]",
)
@click.option(
    "--timeout", type=float, metavar="SECONDS", help="For one fit and its outputs. [default: 5]"
)
@click.option("--python", metavar="EXE", help="Run the target in this interpreter.")
@click.option("--command", metavar="CMD", help="Check a program in any language, over JSON lines.")
@click.option("--data", metavar="FILE", help="Judge on your own table: CSV or .npz.")
@click.option("--label", metavar="COLUMN", help="The column of --data with the labels or targets.")
@_saving_options
def check(
    targets: tuple[str, ...],
    json: Path | None,
    html: Path | None,
    scripts: Path | None,
    **given: Any,
) -> None:
    """Check each TARGET: module:Name, file.py:Name, or a whole module or file.

    Without one, check those under [tool.mlprops] in pyproject.toml. Exits 0 if nothing is violated,
    1 on a violation, and 2 if something could not be checked.
    """
    gc.set_threshold(100_000)  # A check makes many objects, and little garbage that needs finding.
    from mlprops import config
    from mlprops.checking import check_all

    given["choices"] = {name: list(map(literal, texts)) for name, texts in given["choices"].items()}
    given["conventions"] = {name: texts[-1] for name, texts in given["conventions"].items()}
    given = {name: value for name, value in given.items() if value not in (None, (), {})}
    if "command" in given and not targets:
        targets = (given["command"],)
    requests = config.requests(targets, given)
    with _progress_bar() as progress:
        report = check_all(requests, progress, scripts=bool(json or html or scripts))
    _finish(report, json, html, scripts)


@main.command()
@click.argument("file", type=FILE)
@_saving_options
def replay(file: Path, json: Path | None, html: Path | None, scripts: Path | None) -> None:
    """Rerun the counterexamples of a report saved with --json. It runs the code that FILE names."""
    from mlprops.replay import replay

    report = replay(file)
    if not report.results:
        click.echo(f"{file} holds no counterexample.")
    _finish(report, json, html, scripts)


@main.command("list")
@click.argument("kind", required=False)
def list_kinds(kind: str | None) -> None:
    """List the kinds, or one KIND's invariants, parameters, outputs and conventions."""
    if kind:
        from mlprops.reports import listing

        listing.show(kinds.load(kind))
    else:
        for name in kinds.files():
            click.echo(f"{name:<23}{kinds.summary(name)}")


@main.command()
@click.argument("kind")
def adapter(kind: str) -> None:
    """Print an adapter to fill in, for code that lacks scikit-learn's interface."""
    from mlprops.reports import listing

    click.echo(listing.adapter(kinds.load(kind)))


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def update(done: int, total: int) -> None:
            stage = "Judging" if done < total else "Shrinking"
            bar.update(task, completed=done, total=total + 1, description=stage)

        yield update


def _finish(report: Report, json: Path | None, html: Path | None, scripts: Path | None) -> None:
    from mlprops.reports import terminal

    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else terminal.WIDTH
    lines = list(terminal.Layout(min(columns, terminal.WIDTH)).report(report))
    if report.violations or report.seed:
        advice = " --scripts DIR saves a script that reproduces each violation."
        lines.append(f"Seed {report.seed}.{advice if report.violations and not scripts else ''}")
    click.echo("\n".join(lines))
    if json:
        report.save_json(json)
    if html:
        report.save_html(html)
    if scripts:
        report.save_scripts(scripts)
    gc.freeze()  # Spares the interpreter a last search for garbage.
    sys.exit(130 if report.interrupted else report.exit_status)
