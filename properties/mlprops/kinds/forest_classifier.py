"""A random forest for classification: a vote of trees grown on random rows and columns."""

from typing import Any

from mlprops.engine.kind import Convention, Kind
from mlprops.engine.outputs import attribute, method
from mlprops.kinds.shared import (
    bagging,
    classifiers,
    contract,
    forests,
    members,
    tables,
    tree_cases,
    trees,
)
from mlprops.strategies import Draw, Recipe

forest = Kind(
    "forest-classifier",
    sklearn="sklearn.ensemble:RandomForestClassifier",
    aliases=("random forest", "random forest classifier", "classification forest"),
    inputs=[tables.TABLE, tables.LABELS, tables.QUERIES],
    outputs=[
        *method("predict", labels=True),
        *method("predict_proba", "classes"),
        classifiers.CLASSES,
        *forests.OUTPUTS,
        members.answers_of_trees("predict_proba"),
        attribute("oob_decision_function_", "rows", "classes", finite=False),
    ],
    parameters=[trees.CRITERION, *forests.parameters(max_features="sqrt")],
    conventions=[
        Convention(
            "vote",
            "inferred",
            ("soft", "hard"),
            "Whether the forest averages its trees' class shares, or counts their predictions.",
        ),
        *forests.CONVENTIONS,
    ],
    flaws=classifiers.FLAWS_WITH_LABELS,
    sizes=tree_cases.SIZE_CLASSES,
    max_rows=300,
)


@forest.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    return tree_cases.for_forest(draw, recipe, labels=True)


forests.add_to(forest)
forest.invariant(groups=("definition",), costly=True)(bagging.class_without_votes_never_wins)
forest.invariant(groups=("definition",), costly=True)(bagging.most_votes_win_without_a_majority)
classifiers.add_to(forest)
contract.add_to(forest)
