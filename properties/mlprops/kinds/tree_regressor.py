"""A regression tree: greedy splits by squared error, and a mean in each leaf."""

from typing import Any

from mlprops.engine.kind import Kind
from mlprops.engine.outputs import method
from mlprops.kinds.shared import averages, contract, tables, tree_cases, trees
from mlprops.strategies import Draw, Recipe

tree = Kind(
    "tree-regressor",
    sklearn="sklearn.tree:DecisionTreeRegressor",
    aliases=(
        "decision tree regressor",
        "decision tree regression",
        "regression decision tree",
        "regression tree",
        "tree regression",
        "cart regressor",
        "cart regression",
    ),
    inputs=[tables.TABLE, tables.TARGETS, tables.QUERIES],
    outputs=[*method("predict"), *trees.OUTPUTS],
    parameters=trees.PARAMETERS,
    conventions=[trees.LEFT],
    stresses=averages.STRESSES,
    flaws=averages.FLAWS_WITH_TARGETS,
    sizes=tree_cases.SIZE_CLASSES,
    max_rows=400,
)


@tree.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    return tree_cases.for_tree(draw, recipe, labels=False)


trees.add_to(tree)
averages.add_to(tree)
contract.add_to(tree)
