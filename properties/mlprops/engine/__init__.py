"""Generate cases, judge their outputs and shrink the failures. Nothing here knows an algorithm."""
