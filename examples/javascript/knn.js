// mlprops check --as knn-classifier --command "node knn.js"
import KNN from "ml-knn";
import { serve } from "./serve.js";

serve(["X", "y", "queries", "n_neighbors"], ({ X, y, queries, n_neighbors }) => ({
  predict: new KNN(X, y, { k: n_neighbors }).predict(queries),
}));
