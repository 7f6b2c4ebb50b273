"""A classification tree: greedy splits, and a vote in each leaf."""

from typing import Any

from mlprops.engine.kind import Kind
from mlprops.engine.outputs import method
from mlprops.kinds.shared import classifiers, contract, tables, tree_cases, trees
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
    sizes=tree_cases.SIZE_CLASSES,
    max_rows=400,
)


@tree.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    return tree_cases.for_tree(draw, recipe, labels=True)


trees.add_to(tree)
classifiers.add_to(tree)
contract.add_to(tree)
