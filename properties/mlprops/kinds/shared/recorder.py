"""An estimator that notes what is done with it, as steps for the worker, and its notes."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops.engine.case import Array, Case

SETTINGS = {"stride": 3, "penalty": 0, "centres": False, "limit": None}
"""The recorder's parameters, which a copy has to keep. None is the default, and most are falsy."""

# scikit-learn alone asks for the tags, so that import is reached only where it is installed.
RECORDER = """\
class Recorder:
    fits = []
    def __init__(self, stride=1, penalty=1, centres=True, limit=9, classifies=False):
        self.stride, self.penalty, self.centres, self.limit = stride, penalty, centres, limit
        self.classifies, self.memory = classifies, []
    def get_params(self, deep=True):
        names = "stride", "penalty", "centres", "limit", "classifies"
        return {name: getattr(self, name) for name in names}
    def set_params(self, **params):
        vars(self).update(params)
        return self
    def __sklearn_tags__(self):
        from sklearn.utils import Tags, TargetTags
        return Tags(self._estimator_type, TargetTags(required=True))
    _estimator_type = property(lambda self: "classifier" if self.classifies else "regressor")
    def fit(self, rows, targets):
        used = self is estimator or bool(self.memory)
        self.memory.append(len(rows))
        self.number_, self.targets_ = len(self.fits), np.array(targets)
        self.classes_ = np.unique(targets)
        self.fits.append([np.array(rows), self.targets_, used, self.get_params(), []])
        return self
    def predict(self, rows):
        answer = self.targets_.take(np.asarray(rows)[:, -1].astype(int) * self.stride, mode="wrap")
        self.fits[self.number_][-1].append([np.array(rows), answer.copy(), None])
        return answer
    def score(self, rows, targets):
        answer = float(np.cos(len(self.targets_) + np.asarray(rows)[:, -1].sum()))
        self.fits[self.number_][-1].append([np.array(rows), np.array(targets), answer])
        return answer"""

STEPS = (
    RECORDER,
    f"estimator = Recorder(**{SETTINGS}, classifies=y.dtype.kind in 'iU')",
    "scores = $target",
    "result = dict(scores) if isinstance(scores, dict) else {'scores': scores}",
    "result['fits'] = list(Recorder.fits)",
)


class Code(str):
    """A parameter's value that is written into the call as it stands."""

    def __repr__(self) -> str:
        return str(self)


class Record(NamedTuple):
    """One fit of a recorder. A row that is not in `X` has the number -1."""

    train: Array
    targets: Array
    was_used: bool
    settings: dict[str, Any]
    test: Array
    answers: Array
    """The predictions for `test`, or the targets that `score` was given."""
    scores: Array
    """What `score` returned, if it was called."""


def _as_keys(rows: Any) -> Array:
    """Each row as one value, in single precision: a target may convert the table to that."""
    single = np.ascontiguousarray(rows, np.float32)
    return single.view(f"S{single.itemsize * single.shape[1]}").ravel()


def records(value: Any, case: Case) -> list[Record]:
    """What the recording estimator saw, fit by fit."""
    table = _as_keys(case.X)
    order = table.argsort()

    def numbered(rows: Any) -> Array:
        if np.shape(rows)[1:] != case.X.shape[1:]:
            return np.full(len(rows), -1)
        keys = _as_keys(rows)
        numbers = order.take(table.searchsorted(keys, sorter=order), mode="clip")
        return np.where(table[numbers] == keys, numbers, -1)

    found = []
    for rows, targets, was_used, settings, calls in value:
        train = numbered(rows)
        calls = [(numbered(call[0]), *call[1:]) for call in calls]
        # A look at the training score as well does no harm.
        calls = [call for call in calls if not np.array_equal(call[0], train)] or calls
        calls = [call for call in calls if call[2] is not None] or calls
        test = np.concatenate([np.empty(0, int), *(call[0] for call in calls)])
        answers = np.concatenate([np.ravel(call[1]) for call in calls] or [np.empty(0)])
        scores = np.array([call[2] for call in calls if call[2] is not None])
        found.append(Record(train, np.ravel(targets), was_used, settings, test, answers, scores))
    return found
