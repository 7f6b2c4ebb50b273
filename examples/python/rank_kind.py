"""Ranks from 1, with tied values sharing the mean of theirs."""

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Input
from mlprops.engine.kind import FUNCTION, Kind
from mlprops.engine.outputs import Output
from mlprops.kinds.shared import contract

rank = Kind(
    "rank",
    inputs=[Input("values", axes=("rows",), space="features")],
    outputs=[Output("ranks", "result", axes=("rows",))],
    steps=FUNCTION,
)


@rank.cases
def cases(draw, recipe):
    return {"values": draw(strategies.tables(recipe))[:, 0]}


@rank.degenerate
def is_constant(case):
    return case.values.min() == case.values.max()


@rank.invariant
def rank_counts_the_smaller_values(fit):
    """A value's rank is the number of smaller ones, plus the middle place among its equals.

    Its equals take up the next places, and share them evenly.
    """
    smaller = (fit.values[:, None] > fit.values).sum(axis=1)
    equal = (fit.values[:, None] == fit.values).sum(axis=1)
    expect.equal(fit["ranks"], smaller + (equal + 1) / 2, what="ranks")


contract.add_to(rank)
