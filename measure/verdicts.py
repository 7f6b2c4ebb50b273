"""How steady the verdicts are over seeds: false alarms on correct code, and faults caught.

python -m measure.verdicts references|variants|faults SEEDS [EFFORT [KIND...]]
"""

import functools
import sys
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from measure import save
from mlprops import kinds
from mlprops.checking import check_all, workers
from mlprops.options import Options
from tests import seeded

FIRST_SEED = 1000
"""Away from the small seeds, which the tests use and the invariants were developed on."""


def measure(role: str, seeds: int, effort: str, kind: str) -> dict[str, Any]:
    """For each target, the seeds under which its verdict was wrong."""
    reference = f"mlref:{kinds.load(kind).sklearn.partition(':')[2]}"
    targets = [reference] if role == "references" else seeded.targets(role, kind)
    wrong: dict[str, list[int]] = {}
    with workers() as pools:
        for target in targets:
            for seed in range(FIRST_SEED, FIRST_SEED + seeds):
                options = Options(kind=kind, seed=seed, effort=effort)
                (result,) = check_all([(target, options)], pools=pools).results
                if result.error or bool(result.violations) != (role == "faults"):
                    wrong.setdefault(result.target, []).append(seed)
                    said = [f"{v.name} ({v.group}) {v.message}" for v in result.violations]
                    print(result.target, "seed", seed, result.error, *said[:2], flush=True)
    return {"targets": len(targets), "seeds": seeds, "wrong": wrong}


if __name__ == "__main__":
    role, seeds, effort = sys.argv[1], int(sys.argv[2]), "".join(sys.argv[3:4]) or "standard"
    names = sys.argv[4:] or list(kinds.files())
    with ProcessPoolExecutor() as cores:
        figures = cores.map(functools.partial(measure, role, seeds, effort), names)
        for name, figure in zip(names, figures):
            save(f"{role}-{effort}", {name: figure})
