"""Mutation testing: how many mechanical changes to the references do the invariants alone catch?

python -m measure.mutants [--again] [KIND...]
"""

import contextlib
import functools
import random
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from types import FrameType
from typing import Any

import mlref
from measure import load, save
from measure.mutate import REFERENCES, Mutant, mutants, write_package
from measure.survivors import unexcused
from mlprops import kinds
from mlprops.checking import Pools, workers
from mlprops.engine import findings, generate
from mlprops.engine.case import Case
from mlprops.engine.judge import Judge
from mlprops.engine.kind import Kind
from mlprops.engine.outputs import arrays_in
from mlprops.engine.run import Scenario
from mlprops.engine.stress import Stress
from mlprops.engine.trial import Trial
from mlprops.errors import CouldNotCheck
from mlprops.job import Job
from mlprops.options import Options
from mlprops.targets.source import Source
from mlprops.targets.worker import steps

# Most mutants fail at once, so a default run's cases are tried a few first, then more, then all.
STAGES = (4, 30, 240)
OPTIONS = Options(timeout=2, precision="float64")

Cases = Sequence[tuple[Case, Stress | None]]


def caught(judge: Judge, cases: Cases) -> bool:
    for count in STAGES:
        trial = Trial(judge, cases[:count], OPTIONS)
        try:
            trial.run(map, lambda: None)
        except CouldNotCheck:
            if count == STAGES[-1]:
                return True
        for (name, group), tally in trial.tallies.items():
            invariant = judge.kind.invariants[name]
            if findings.first_finding(judge, invariant, group, tally.failed):
                return True
    return False


def answers(judge: Judge, cases: Cases) -> list[str]:
    """What the target gives on each case, to nine digits."""
    texts = []
    for calm, stress in cases:
        if case := judge.prepared(calm, stress):
            run = judge.target.run(case, Scenario())
            values = (
                value for array in arrays_in(run.values) for value in array.ravel()[:200].tolist()
            )
            digits = [f"{value:.9g}" if isinstance(value, float) else value for value in values]
            texts.append(repr((digits, list(run.failures))))
    return texts


def functions_run(judge: Judge, reference: Any, cases: Cases) -> set[tuple[str, int]]:
    """The functions of mlref that the reference calls on these cases."""
    called = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_filename.startswith(str(REFERENCES)):
            called.add((Path(frame.f_code.co_filename).stem, frame.f_code.co_firstlineno))

    for case in filter(None, (judge.prepared(calm) for calm, _ in cases if calm.size < 200)):
        lines = judge.target.calls.lines(case, Scenario())._asdict()
        sys.setprofile(note)
        steps.run(reference, {"seed": 0, "inputs": dict(case.inputs), **lines})
        sys.setprofile(None)
    return called


def measure(name: str, again: bool) -> dict[str, Any]:
    """With `again`, only the saved survivors that have no excuse are judged."""
    kind, rng = kinds.load(name), random.Random(f"{name} 0")
    reference = getattr(mlref, kind.sklearn.partition(":")[2])
    recipes = generate.recipes(kind, {}, rng)
    cases = generate.draw_cases(kind, [next(recipes) for _ in range(STAGES[-1])], {}, rng)
    fates: dict[str, Any] = {"caught": 0, "same answers": [], "other answers": []}
    fates = load(f"mutants/{name}") if again else fates
    with workers() as pools, tempfile.TemporaryDirectory() as folder:
        original = Job(Source.of(reference), kind, OPTIONS, pools).judge()
        assert not caught(original, cases), f"the reference of {name} is accused"
        right, called = answers(original, cases), functions_run(original, reference, cases)
        modules = sorted({module for module, _ in called} - {"_checks", "_random"})
        reached = [
            m for module in modules for m in mutants(module) if (module, m.function) in called
        ]
        if again:
            reached = [mutant for mutant in reached if mutant.change in unexcused(name, fates)]
            for fate in ("same answers", "other answers"):
                fates[fate] = [c for c in fates[fate] if c not in [m.change for m in reached]]
        for number, mutant in enumerate(reached):
            judge = _judge_of(mutant, Path(folder, f"mutant{number}"), reference, kind, pools)
            if not judge or caught(judge, cases):
                fates["caught"] += 1
            else:
                judge.assume(original.conventions)
                fates["same answers" if answers(judge, cases) == right else "other answers"].append(
                    mutant.change
                )
    return fates


def _judge_of(
    mutant: Mutant, package: Path, reference: Any, kind: Kind, pools: Pools
) -> Judge | None:
    write_package(mutant, package)
    module = reference.__module__.replace("mlref", package.name)
    source = Source(mutant.change, reference.__name__, module, path=(str(package.parent),))
    with contextlib.suppress(CouldNotCheck):
        return Job(source, kind, OPTIONS, pools).judge()
    return None


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--again"] or list(kinds.files())
    with ProcessPoolExecutor() as cores:
        outcomes = cores.map(functools.partial(measure, again="--again" in sys.argv), names)
        for name, fates in zip(names, outcomes):
            save(f"mutants/{name}", fates)
            left = unexcused(name, fates)
            print(
                f"{name}: {fates['caught']} caught, {len(left)} left", *left, sep="\n  ", flush=True
            )
