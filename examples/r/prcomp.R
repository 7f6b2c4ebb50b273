# mlprops check --as pca --command "Rscript prcomp.R"
source("serve.R")

serve(function(X, queries, n_components) {
  k <- if (is.null(n_components)) min(dim(X)) else n_components
  if (k < 1) decline("needs a count of components")
  fit <- prcomp(X, rank. = k)
  list(
    transform = predict(fit, queries),
    components_ = t(fit$rotation),
    explained_variance_ = fit$sdev[1:k]^2,
    mean_ = fit$center
  )
})
