# mlprops check --as logistic-regression --command "Rscript glm.R" \
#   --convention penalty=none --convention classes=two --convention labels=from-zero
source("serve.R")

serve(function(X, y, queries, fit_intercept, max_iter) {
  if (length(unique(y)) < 2) decline("needs two classes")
  # It warns when it has not converged, or the classes are separable.
  fit <- tryCatch(
    glm(if (fit_intercept) y ~ X else y ~ X - 1, binomial, maxit = max_iter),
    warning = function(why) decline(conditionMessage(why))
  )
  second <- suppressWarnings(predict(fit, list(X = queries), type = "response"))
  list(predict = as.numeric(second > 0.5), predict_proba = cbind(1 - second, second))
})
