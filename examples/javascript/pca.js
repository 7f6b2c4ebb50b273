// mlprops check --as pca --command "node pca.js" --param method=SVD --param method=NIPALS
import { PCA } from "ml-pca";
import { Decline, serve } from "./serve.js";

serve(["X", "queries", "n_components", "method"], ({ X, queries, n_components, method }) => {
  const k = n_components ?? Math.min(X.length, X[0].length);
  if (k < 1 || X.length < 2) throw new Decline("needs a count of components, and two rows");
  const pca = new PCA(X, { method, nCompNIPALS: k });
  return {
    transform: pca.predict(queries, { nComponents: k }).to2DArray(),
    components_: pca.getLoadings().to2DArray().slice(0, k),
    explained_variance_: pca.getEigenvalues().slice(0, k),
  };
});
