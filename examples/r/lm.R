# mlprops check --as linear-regression --command "Rscript lm.R"
source("serve.R")

serve(function(X, y, queries, fit_intercept, sample_weight = NULL) {
  fit <- lm(if (fit_intercept) y ~ X else y ~ X - 1, weights = sample_weight)
  # A column that it takes for a combination of the others gets NA, and is left out.
  beta <- ifelse(is.na(coef(fit)), 0, coef(fit))
  list(
    predict = suppressWarnings(predict(fit, list(X = queries))),
    coef_ = tail(beta, ncol(X)),
    intercept_ = if (fit_intercept) beta[1] else 0
  )
})
