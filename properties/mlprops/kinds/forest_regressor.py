"""A random forest for regression: the mean of trees grown on random rows and columns."""

from typing import Any

from mlprops.engine.kind import Kind
from mlprops.engine.outputs import attribute, method
from mlprops.kinds.shared import averages, contract, forests, tables, tree_cases
from mlprops.strategies import Draw, Recipe

forest = Kind(
    "forest-regressor",
    sklearn="sklearn.ensemble:RandomForestRegressor",
    aliases=(
        "random forest regressor",
        "random forest regression",
        "regression random forest",
        "regression forest",
        "forest regression",
    ),
    inputs=[tables.TABLE, tables.TARGETS, tables.QUERIES],
    outputs=[
        *method("predict"),
        *forests.OUTPUTS,
        attribute("oob_prediction_", "rows", finite=False),
    ],
    parameters=forests.parameters(max_features=1.0),
    conventions=forests.CONVENTIONS,
    stresses=averages.STRESSES,
    flaws=averages.FLAWS_WITH_TARGETS,
    sizes=tree_cases.SIZE_CLASSES,
    max_rows=300,
)


@forest.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    return tree_cases.for_forest(draw, recipe, labels=False)


forests.add_to(forest)
averages.add_to(forest)
contract.add_to(forest)
