"""Mutation testing: how many mechanical changes to the references do the invariants alone catch?

python -m measure.mutants [--again] [KIND...]

With `--again`, only new mutants and the saved misses are judged.
"""

import functools
import sys
import tempfile
from pathlib import Path
from types import FrameType
from typing import Any

from measure import load, on_every_core, replace
from measure.mutate import REFERENCES, Mutant, mutants, write_package
from measure.screen import accusation, cases_of, judge_of, least_effort
from measure.survivors import missed, missed_on_main_output
from measure.wrappers import main_output_only
from mlprops import kinds
from mlprops.checking import Pools, workers
from mlprops.engine.judge import Judge
from mlprops.engine.outputs import arrays_in
from mlprops.engine.run import Scenario
from mlprops.engine.sweep import Cases
from mlprops.errors import CouldNotCheck
from mlprops.targets.source import Source
from mlprops.targets.worker import steps
from tests import seeded

SECONDS_A_CALL = 2
INPUT_CHECKS = {"_checks", "_random"}


def same_answers(judge: Judge, original: Judge, cases: Cases) -> bool:
    """Whether two targets give the same on every case, to nine digits."""

    def answer(of: Judge, case: Any) -> object:
        run = of.target.run(case, Scenario())
        values = (value for array in arrays_in(run.values) for value in array.ravel().tolist())
        digits = [f"{value:.9g}" if isinstance(value, float) else value for value in values]
        return digits, list(run.failures)

    prepared = filter(None, (original.prepared(calm, stress) for calm, stress in cases))
    return all(answer(judge, case) == answer(original, case) for case in prepared)


def reached_mutants(judge: Judge, reference: Any, cases: Cases) -> list[Mutant]:
    """The mutants of every function of mlref that the reference calls on these cases."""
    called = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_filename.startswith(str(REFERENCES)):
            called.add((Path(frame.f_code.co_filename).stem, frame.f_code.co_firstlineno))

    for case in filter(None, (judge.prepared(calm) for calm, _ in cases if calm.size < 200)):
        lines = judge.target.calls.lines(case, Scenario())._asdict()
        sys.setprofile(note)
        steps.run(reference, {"seed": 0, "inputs": dict(case.inputs), **lines})
        sys.setprofile(None)
    modules = sorted({module for module, _ in called} - INPUT_CHECKS)
    return [m for module in modules for m in mutants(module) if (module, m.function) in called]


class Mutation:
    """Judges the mutants of one reference."""

    def __init__(self, name: str, pools: Pools, folder: Path) -> None:
        self.kind, self.pools, self.folder = kinds.load(name), pools, folder
        self.reference = seeded.reference(name)
        self.cases = cases_of(self.kind, 0, "standard")
        self.original = self._judge(self.reference)
        self.minimal = self._minimal(self.original) if self.kind.is_fitted else None
        for judge in filter(None, (self.original, self.minimal)):
            finding = accusation(judge, self.cases)
            assert not finding, f"{name} is accused: {finding.invariant.name} {finding.outcome}"

    def _judge(self, target: Any) -> Judge:
        return judge_of(target, self.kind, self.pools, timeout=SECONDS_A_CALL)

    def _minimal(self, judge: Judge) -> Judge:
        return self._judge(main_output_only(judge, self.folder))

    def fates(self, mutant: Mutant, number: int) -> list[str]:
        """With every output, and then, if that caught it, with only the main one."""
        package = self.folder / f"mutant{number}"
        write_package(mutant, package)
        module = self.reference.__module__.replace("mlref", package.name)
        source = Source(mutant.change, self.reference.__name__, module, path=(str(self.folder),))
        try:
            judge = self._judge(source)
        except CouldNotCheck:
            return ["quick"]
        fate = self._fate(judge, self.original)
        if not self.minimal or "answers" in fate:
            return [fate]
        return [fate, self._fate(self._minimal(judge), self.minimal)]

    def _fate(self, judge: Judge, original: Judge) -> str:
        return least_effort(judge) or (
            "same answers" if same_answers(judge, original, self.cases) else "other answers"
        )


def measure(name: str, again: bool) -> dict[str, list[str]]:
    """It saves as it goes, so `--again` also resumes a run that was stopped."""
    saved, fates = load(f"mutants/{name}") if again else {}, {}
    for change in (*missed(name, saved), *missed_on_main_output(name, saved)):
        del saved[change]
    with workers() as pools, tempfile.TemporaryDirectory() as folder:
        run = Mutation(name, pools, Path(folder))
        for number, mutant in enumerate(reached_mutants(run.original, run.reference, run.cases)):
            fates[mutant.change] = saved.pop(mutant.change, None) or run.fates(mutant, number)
            replace(f"mutants/{name}", saved | fates)
    return fates


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--again"]
    again = "--again" in sys.argv
    for name, fates in on_every_core(functools.partial(measure, again=again), names):
        replace(f"mutants/{name}", fates)
        print(f"{name}: {len(fates)} mutants")
        for change in missed(name, fates):
            print(f"  missed, {fates[change][0]}: {change}")
        for change in missed_on_main_output(name, fates):
            print(f"  missed on the main output: {change}")
        sys.stdout.flush()
