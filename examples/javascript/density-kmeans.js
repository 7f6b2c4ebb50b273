// mlprops check --as kmeans --command "node density-kmeans.js"
import clustering from "density-clustering";
import { serve } from "./serve.js";

// It takes no seed. Replacing the generator that it draws from makes a run repeatable.
function seed(state) {
  Math.random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  for (let i = 0; i < 8; i++) Math.random();
}

serve(["X", "n_clusters", "random_state"], ({ X, n_clusters, random_state }) => {
  seed(random_state);
  const kmeans = new clustering.KMEANS();
  kmeans.run(X, n_clusters);
  return { cluster_centers_: kmeans.centroids, labels_: kmeans.assignments };
});
