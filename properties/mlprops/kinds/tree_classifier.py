"""A classification tree: greedy splits, and a vote in each leaf."""

from typing import Any

from mlprops import strategies
from mlprops.engine.kind import Kind
from mlprops.engine.outputs import method
from mlprops.kinds.shared import classifiers, contract, tables, trees
from mlprops.strategies import Draw, Recipe

tree = Kind(
    "tree-classifier",
    sklearn="sklearn.tree:DecisionTreeClassifier",
    aliases=("decision tree", "decision tree classifier", "classification tree", "cart"),
    inputs=[tables.TABLE, tables.LABELS, tables.QUERIES],
    outputs=[
        *method("predict", labels=True),
        *method("predict_proba", "classes"),
        classifiers.CLASSES,
        *trees.OUTPUTS,
    ],
    parameters=[trees.CRITERION, *trees.PARAMETERS],
    conventions=[trees.LEFT],
    flaws=classifiers.FLAWS_WITH_LABELS,
    max_rows=400,
)


@tree.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    case = trees.cases(draw, recipe)
    return case | {"y": draw(strategies.labels(case["X"], recipe))}


trees.add_to(tree)
classifiers.add_to(tree)
contract.add_to(tree)
