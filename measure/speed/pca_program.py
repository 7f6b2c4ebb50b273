"""scikit-learn's PCA as a program, so that `--command` is timed on the same work as the rest."""

import json
import sys

import numpy as np
from sklearn.decomposition import PCA

from mlprops.targets.worker.foreign import spelt_out

ATTRIBUTES = ("components_", "explained_variance_", "explained_variance_ratio_", "mean_")

print(json.dumps({"takes": ["X", "queries", "n_components", "whiten"]}), flush=True)
for line in sys.stdin:
    given = json.loads(line)
    X, queries = np.array(given.pop("X")), np.array(given.pop("queries"))
    try:
        model = PCA(**given).fit(X)
        outputs = {name: getattr(model, name) for name in ATTRIBUTES}
        reply = {"outputs": spelt_out({"transform": model.transform(queries), **outputs})}
    except ValueError as error:
        reply = {"refuse": str(error)}
    print(json.dumps(reply), flush=True)
