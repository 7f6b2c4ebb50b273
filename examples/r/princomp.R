# mlprops check --as pca --command "Rscript princomp.R"
source("serve.R")

serve(function(X, queries, n_components) {
  k <- if (is.null(n_components)) ncol(X) else n_components
  if (k < 1) decline("needs a count of components")
  if (nrow(X) < max(2, ncol(X))) decline("needs as many rows as columns, and two")
  fit <- tryCatch(princomp(X), error = function(why) {
    # It may refuse collinear columns.
    if (grepl("non-negative definite", conditionMessage(why))) decline("needs full rank")
    stop(why)
  })
  list(
    transform = predict(fit, queries)[, 1:k, drop = FALSE],
    components_ = t(unclass(fit$loadings)[, 1:k, drop = FALSE]),
    explained_variance_ = fit$sdev[1:k]^2,
    mean_ = fit$center
  )
})
