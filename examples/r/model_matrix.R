# mlprops check --as one-hot-encoder --command "Rscript model_matrix.R"
source("serve.R")

serve(function(X) {
  blocks <- lapply(seq_len(ncol(X)), function(j) {
    column <- factor(X[, j])
    if (nlevels(column) < 2) decline("needs two categories in each column")
    model.matrix(~ column - 1)
  })
  list(transform = do.call(cbind, blocks))
})
