# mlprops check --as standard-scaler --command "Rscript scale.R"
source("serve.R")

serve(function(X, queries) {
  fitted <- scale(X)
  centre <- attr(fitted, "scaled:center")
  spread <- attr(fitted, "scaled:scale")
  list(transform = scale(queries, centre, spread), mean_ = centre, scale_ = spread)
})
