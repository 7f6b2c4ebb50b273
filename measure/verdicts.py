"""How steady the verdicts are over seeds: false alarms on correct code, and faults caught.

python -m measure.verdicts correct EFFORT SEEDS [KIND...]
python -m measure.verdicts faults SEEDS [KIND...]
"""

import functools
import sys
from collections import Counter
from typing import Any

from measure import on_every_core, save
from measure.screen import accusation, cases_of, judge_of, least_effort
from mlprops import kinds
from mlprops.checking import workers
from tests import seeded

FIRST_SEED = 1000
"""Away from the small seeds, which the tests use."""


def false_alarms(effort: str, seeds: int, name: str) -> dict[str, Any]:
    """For the reference and each correct variant, the seeds under which it was accused."""
    kind = kinds.load(name)
    targets = [seeded.reference(name), *seeded.targets("variants", name)]
    accused: dict[str, list[int]] = {target.__name__: [] for target in targets}
    with workers() as pools:
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            cases = cases_of(kind, seed, effort)
            for target in targets:
                if finding := accusation(judge_of(target, kind, pools), cases):
                    accused[target.__name__].append(seed)
                    said = finding.invariant.name, finding.group, finding.outcome.detail
                    print(name, target.__name__, "seed", seed, *said, flush=True)
    return {"seeds": seeds, "accused": accused}


def faults_caught(seeds: int, name: str) -> dict[str, Any]:
    """For each fault, under how many seeds it is caught at quick and at standard effort."""
    kind, targets = kinds.load(name), seeded.targets("faults", name)
    efforts: dict[str, Counter[str | None]] = {target.__name__: Counter() for target in targets}
    with workers() as pools:
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            cases = cases_of(kind, seed)
            for target in targets:
                efforts[target.__name__][least_effort(judge_of(target, kind, pools), cases)] += 1
    caught = {fault: [least["quick"], seeds - least[None]] for fault, least in efforts.items()}
    for fault, (quick, standard) in caught.items():
        if quick < seeds:
            print(name, fault, f"quick {quick}, standard {standard}, of {seeds}", flush=True)
    return {"seeds": seeds, "caught": caught}


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["correct", effort, seeds, *names]:
            file, measure = f"correct-{effort}", functools.partial(false_alarms, effort, int(seeds))
        case ["faults", seeds, *names]:
            file, measure = "faults", functools.partial(faults_caught, int(seeds))
        case _:
            sys.exit(__doc__)
    for name, figures in on_every_core(measure, names):
        save(file, {name: figures})
