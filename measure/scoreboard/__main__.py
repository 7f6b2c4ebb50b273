"""Check the real libraries in scoreboard.toml, save the reports, and write the site's page.

python -m measure.scoreboard [--python EXE] [--page-only] [TARGET...]
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from measure.scoreboard import PAGE, REPORTS, ROOT, SCRIPTS, Entry, entries, settings
from measure.scoreboard.page import page
from mlprops.checking import check_all
from mlprops.options import Options
from mlprops.reports.causes import Cause, causes
from mlprops.reports.model import FORMAT, Result


def version(library: str, result: Result, python: str) -> str:
    about = settings()["libraries"][library]
    if "package" in about:
        code = f"import importlib.metadata as m; print(m.version({about['package']!r}))"
        return subprocess.check_output([python, "-c", code], text=True).strip()
    if about.get("npm"):
        package = ROOT / "examples/javascript/node_modules" / library / "package.json"
        return str(json.loads(package.read_bytes())["version"])
    return result.versions[library]


def violations(entry: Entry, cause: Cause) -> Iterator[dict[str, Any]]:
    """A cause's violations as they are saved. Only the first keeps its counterexample."""
    first = cause.first
    for verdict in (first, *cause.others):
        saved = {key: getattr(verdict, key) for key in ("name", "group", "status", "message")}
        if verdict is first:
            script = SCRIPTS / f"{entry.id}.{verdict.name}.{verdict.group}.txt"
            script.write_text(verdict.script, encoding="utf-8")
            saved |= {"statement": verdict.statement, "counterexample": verdict.counterexample}
            saved |= {"script_file": script.name, "also_fails": cause.listing}
        yield saved


def run(entry: Entry, python: str) -> None:
    """Check one entry, and save a report that is cut down but can still be replayed."""
    report = check_all([(entry.target, Options.of({**entry.options, "python": python}))])
    if report.interrupted:
        raise KeyboardInterrupt
    result = report.results[0]
    if result.error:
        sys.exit(f"{entry.id}: {result.error}")
    for stale in SCRIPTS.glob(f"{entry.id}.*"):
        stale.unlink()
    kept = ("target", "kind", "conventions", "precision", "probed", "cases", "declined", "versions")
    saved = {key: getattr(result, key) for key in kept} | {
        "version": version(entry.library, result, python),
        "options": result.options | {"python": None},
        "judged": len({verdict.name for verdict in result.invariants if verdict.cases}),
        "invariants": [each for cause in causes(result) for each in violations(entry, cause)],
    }
    whole = {"format": FORMAT, "seed": report.seed, "effort": report.effort, "results": [saved]}
    (REPORTS / f"{entry.id}.json").write_text(json.dumps(whole) + "\n", encoding="utf-8")
    print(f"{entry.id}: {len(causes(result))} findings, {result.seconds:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("targets", nargs="*", help="the start of a report's name; all by default")
    parser.add_argument("--python", default=sys.executable, help="one that has the libraries")
    parser.add_argument("--page-only", action="store_true", help="use the saved reports")
    arguments = parser.parse_args()
    listed = list(entries())
    for start in arguments.targets:
        if not any(entry.id.startswith(start) for entry in listed):
            parser.error(f"no report's name starts with {start}")
    python = os.path.abspath(arguments.python) if os.sep in arguments.python else arguments.python
    os.chdir(ROOT)
    for folder in (REPORTS, SCRIPTS):
        folder.mkdir(parents=True, exist_ok=True)
    for entry in () if arguments.page_only else listed:
        if entry.id.startswith(tuple(arguments.targets) or ""):
            run(entry, python)
    PAGE.write_text(page(listed), encoding="utf-8")


if __name__ == "__main__":
    main()
