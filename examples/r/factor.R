# mlprops check --as ordinal-encoder --command "Rscript factor.R" --convention start=1
source("serve.R")

serve(function(X) {
  list(transform = matrix(apply(X, 2, function(column) as.integer(factor(column))), nrow(X)))
})
