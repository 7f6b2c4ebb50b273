"""Time the references and the checker beside scikit-learn, in one run, and print the ratios.

python -m measure.speed [references] [checker] [interfaces] [own_data] [throughput] [commands]
"""

from mlprops import kinds


def estimators() -> dict[str, tuple[str, str]]:
    """scikit-learn's module and class for each kind that is an estimator."""
    found = map(kinds.load, kinds.files())
    return {k.name: k.sklearn.partition(":")[::2] for k in found if k.is_fitted}
