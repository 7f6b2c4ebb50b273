"""How steady the verdicts are over seeds: false alarms on correct code, and faults caught.

python -m measure.verdicts faults SEEDS [KIND...]
python -m measure.verdicts correct EFFORT SEEDS [KIND...]
python -m measure.verdicts parts EFFORT SEEDS [KIND...]

With `--more`, `correct` goes on from the seeds that are saved. Use it only if nothing has changed.
"""

import functools
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from measure import load, on_every_core, save
from measure.screen import accusation, cases_of, judge_of, least_effort
from measure.wrappers import some_of
from mlprops import kinds
from mlprops.checking import workers
from mlprops.engine.judge import Judge
from tests import seeded

FIRST_SEED = 1000
"""Away from the small seeds, which the tests use."""


def is_accused(judge: Judge, seed: int, effort: str) -> bool:
    if finding := accusation(judge, cases_of(judge.kind, seed, effort)):
        said = finding.invariant.name, finding.group, finding.outcome.detail
        print(judge.kind.name, judge.target.source.label, "seed", seed, *said, flush=True)
    return bool(finding)


def false_alarms(effort: str, seeds: int, more: bool, name: str) -> dict[str, Any]:
    """For the reference and each correct variant, the seeds under which it was accused."""
    kind = kinds.load(name)
    targets = [seeded.reference(name), *seeded.targets("variants", name)]
    saved = load(f"correct-{effort}").get(name) if more else None
    saved = saved or {"seeds": 0, "accused": {target.__name__: [] for target in targets}}
    accused: dict[str, list[int]] = saved["accused"]
    with workers() as pools:
        for seed in range(FIRST_SEED + saved["seeds"], FIRST_SEED + seeds):
            for target in targets:
                if is_accused(judge_of(target, kind, pools), seed, effort):
                    accused[target.__name__].append(seed)
    return {"seeds": max(seeds, saved["seeds"]), "accused": accused}


def false_alarms_on_parts(effort: str, seeds: int, name: str) -> dict[str, Any]:
    """The same for the reference, of which each seed shows another part."""
    kind, reference, accused = kinds.load(name), seeded.reference(name), []
    with workers() as pools, tempfile.TemporaryDirectory() as folder:
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            part = some_of(judge_of(reference, kind, pools), Path(folder), seed)
            if is_accused(judge_of(part, kind, pools), seed, effort):
                accused.append(seed)
    return {"seeds": seeds, "accused": {reference.__name__: accused}}


def faults_caught(seeds: int, name: str) -> dict[str, Any]:
    """For each fault, under how many seeds it is caught at quick and at standard effort."""
    kind, targets = kinds.load(name), seeded.targets("faults", name)
    efforts: dict[str, Counter[str | None]] = {target.__name__: Counter() for target in targets}
    with workers() as pools:
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            for target in targets:
                efforts[target.__name__][least_effort(judge_of(target, kind, pools), seed)] += 1
    caught = {fault: [least["quick"], seeds - least[None]] for fault, least in efforts.items()}
    for fault, (quick, standard) in caught.items():
        if quick < seeds:
            print(name, fault, f"quick {quick}, standard {standard}, of {seeds}", flush=True)
    return {"seeds": seeds, "caught": caught}


if __name__ == "__main__":
    match [word for word in sys.argv[1:] if word != "--more"]:
        case ["correct", effort, seeds, *names]:
            file = f"correct-{effort}"
            measure = functools.partial(false_alarms, effort, int(seeds), "--more" in sys.argv)
        case ["parts", effort, seeds, *names]:
            file = f"parts-{effort}"
            measure = functools.partial(false_alarms_on_parts, effort, int(seeds))
        case ["faults", seeds, *names]:
            file, measure = "faults", functools.partial(faults_caught, int(seeds))
        case _:
            sys.exit(__doc__)
    for name, figures in on_every_core(measure, names):
        save(file, {name: figures})
