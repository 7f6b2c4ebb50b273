"""mlprops check faiss_adapters.py"""

import faiss
import numpy as np


def pca(X, queries, *, n_components):
    k = n_components or min(X.shape)
    if isinstance(k, float):
        raise NotImplementedError("needs a count of components")
    model = faiss.PCAMatrix(X.shape[1], k)
    model.train(np.ascontiguousarray(X, np.float32))
    return {"transform": model.apply(np.ascontiguousarray(queries, np.float32))}
