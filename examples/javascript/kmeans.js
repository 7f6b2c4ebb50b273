// mlprops check --as kmeans --command "node kmeans.js"
import { kmeans } from "ml-kmeans";
import { serve } from "./serve.js";

serve(["X", "queries", "n_clusters", "init", "max_iter", "random_state"], (request) => {
  const result = kmeans(request.X, request.n_clusters, {
    initialization: request.init === "k-means++" ? "kmeans++" : request.init,
    maxIterations: request.max_iter,
    tolerance: 0, // It is in the data's own units.
    seed: request.random_state,
  });
  return {
    cluster_centers_: result.centroids,
    labels_: result.nearest(request.X),
    predict: result.nearest(request.queries),
  };
});
