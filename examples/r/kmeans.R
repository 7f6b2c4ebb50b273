# mlprops check --as kmeans --command "Rscript kmeans.R" --param algorithm=Lloyd
source("serve.R")

serve(function(X, n_clusters, n_init, max_iter, random_state, algorithm) {
  if (nrow(unique(X)) < n_clusters) decline("needs a distinct row for each cluster")
  if (algorithm == "Hartigan-Wong" && nrow(X) == n_clusters) decline("needs a spare row")
  set.seed(random_state)
  # It warns when it has not converged, or a cluster is empty.
  fit <- tryCatch(
    kmeans(X, n_clusters, max_iter, n_init, algorithm),
    warning = function(why) decline(conditionMessage(why))
  )
  list(cluster_centers_ = fit$centers, labels_ = fit$cluster - 1, inertia_ = fit$tot.withinss)
})
