# The JSON-lines protocol of `mlprops check --command`. It needs the jsonlite package.

# Call this for a case or a parameter value that the code does not support.
decline <- function(why) stop(errorCondition(why, class = "decline"))

send <- function(message) {
  # Seventeen digits give back the very same double.
  json <- jsonlite::toJSON(message, digits = I(17), na = "string", auto_unbox = TRUE)
  json <- gsub('"(-?)Inf"', '"\\1Infinity"', gsub('"NA"', '"NaN"', json))
  cat(json, "\n", sep = "")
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
