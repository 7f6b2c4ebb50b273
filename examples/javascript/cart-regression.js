// mlprops check --as tree-regressor --command "node cart-regression.js"
import { DecisionTreeRegression } from "ml-cart";
import { serve } from "./serve.js";

serve(["X", "y", "queries", "max_depth", "min_samples_split"], (request) => {
  const tree = new DecisionTreeRegression({
    maxDepth: request.max_depth ?? Infinity,
    minNumSamples: request.min_samples_split - 1, // The most rows that are left unsplit.
    gainThreshold: -1,
  });
  tree.train(request.X, request.y);
  return { predict: tree.predict(request.queries) };
});
