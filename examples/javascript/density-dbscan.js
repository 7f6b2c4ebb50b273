// mlprops check --as dbscan --command "node density-dbscan.js" --convention radius=open
import clustering from "density-clustering";
import { serve } from "./serve.js";

serve(["X", "eps", "min_samples"], ({ X, eps, min_samples }) => {
  const dbscan = new clustering.DBSCAN();
  const labels = X.map(() => -1);
  dbscan.run(X, eps, min_samples).forEach((rows, label) => {
    for (const row of rows) labels[row] = label;
  });
  for (const row of dbscan.noise) labels[row] = -1;
  return { labels_: labels };
});
