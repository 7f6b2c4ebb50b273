"""Check the seeded faults, and scikit-learn, and save what the site shows of the results.

    python -m sitetools.mistakes [KIND...]

That is too slow to do in every build. Run it after changing a kind's faults or invariants.
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

from mlprops import kinds
from mlprops.checking import Pools, check_all, workers
from mlprops.errors import CouldNotCheck
from mlprops.options import Options
from mlprops.reports.causes import Cause, causes
from mlprops.reports.model import Result, write_atomically
from sitetools import DOCS


def path(kind: str) -> Path:
    return DOCS / "data" / "mistakes" / f"{kind}.json"


def faults(kind: str) -> dict[str, Any]:
    """By name, in the order of their file, which puts the plainest first."""
    found = importlib.import_module("tests.seeded").targets("faults", kind)
    order = list(vars(sys.modules[found[0].__module__])) if found else []
    by_name = {fault.__name__: fault for fault in found}
    return {name: by_name[name] for name in dict.fromkeys([*order, *by_name]) if name in by_name}


def _check(target: Any, kind: str, effort: str, pools: Pools) -> Result:
    options = Options.of({"kind": kind, "effort": effort})
    result = check_all([(target, options)], pools=pools).results[0]
    if result.error:
        raise CouldNotCheck(f"Could not check {result.target}: {result.error}")
    return result


def _example(cause: Cause) -> dict[str, Any]:
    first = cause.first
    return {
        "invariant": first.name,
        "group": first.group,
        "code": (first.counterexample or {}).get("code", []),
        "message": first.message,
    }


def _caught(fault: Any, kind: str, pools: Pools) -> dict[str, Any]:
    for effort in ("quick", "standard"):
        result = _check(fault, kind, effort, pools)
        if result.violations:
            names = list(dict.fromkeys(verdict.name for verdict in result.violations))
            return _example(causes(result)[0]) | {"caught_by": names}
    raise CouldNotCheck(f"Nothing catches {fault.__name__}.")


def save(kind: str, pools: Pools) -> None:
    theirs = _check(kinds.load(kind).sklearn, kind, "standard", pools)
    saved = {
        "faults": {name: _caught(fault, kind, pools) for name, fault in faults(kind).items()},
        "sklearn": {
            "version": importlib.import_module("sklearn").__version__,
            "findings": [_example(cause) for cause in causes(theirs)],
        },
    }
    write_atomically(path(kind), json.dumps(saved, indent=1, ensure_ascii=False) + "\n")
    print(f"{kind}: {len(saved['faults'])} faults, {len(causes(theirs))} in scikit-learn")


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in kinds.files()]:
        raise SystemExit(f"No such kind: {', '.join(unknown)}.\n\n{__doc__}")
    unsaved = []
    with workers() as pools:
        for name in names or kinds.files():
            try:
                save(name, pools)
            except CouldNotCheck as error:
                unsaved.append(f"{name} was not saved. {error}")
    if unsaved:
        raise SystemExit("\n".join(unsaved))


if __name__ == "__main__":
    main(sys.argv[1:])
