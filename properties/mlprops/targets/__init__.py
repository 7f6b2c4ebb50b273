"""Find, adapt and run an implementation. Nothing here knows an algorithm."""
