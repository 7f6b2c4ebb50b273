# The JSON-lines protocol of `mlprops check --command`. It needs the jsonlite package.

# Call this for a case or a parameter value that the code does not support.
decline <- function(why) stop(errorCondition(why, class = "decline"))

# Numbers are written here, because it takes 17 digits to get the same double back and some
# versions of jsonlite stop at 15.
to_json <- function(value) {
  joined <- function(open, parts, close) paste0(open, paste(parts, collapse = ","), close)
  if (is.list(value) && !is.null(names(value))) {
    joined("{", paste0('"', names(value), '":', sapply(value, to_json)), "}")
  } else if (is.list(value)) {
    joined("[", sapply(value, to_json), "]")
  } else if (is.matrix(value)) {
    joined("[", apply(value, 1, to_json), "]")
  } else if (is.numeric(value)) {
    spelt_out <- ifelse(is.na(value), '"NaN"', ifelse(value > 0, '"Infinity"', '"-Infinity"'))
    joined("[", ifelse(is.finite(value), sprintf("%.17g", value), spelt_out), "]")
  } else {
    as.character(jsonlite::toJSON(value, auto_unbox = TRUE))
  }
}

send <- function(message) {
  cat(to_json(message), "\n", sep = "")
  flush(stdout())
}

# The adapter's arguments name the inputs and parameters that it wants. It returns the outputs.
serve <- function(adapter) {
  send(list(takes = I(names(formals(adapter))), versions = list(R = format(getRversion()))))
  requests <- file("stdin", "r")
  while (length(line <- readLines(requests, n = 1)) > 0) {
    request <- jsonlite::fromJSON(gsub('"(-?)Infinity"', '"\\1Inf"', line))
    # R's integers overflow at 2^31, and a table that is read from a file is double.
    request <- lapply(request, function(value) if (is.integer(value)) value + 0 else value)
    send(tryCatch(
      list(outputs = do.call(adapter, request)),
      decline = function(why) list(decline = conditionMessage(why)),
      error = function(error) list(error = conditionMessage(error))
    ))
  }
}
