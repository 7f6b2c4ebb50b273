"""The process in which targets run.

It may be started by another interpreter, so it needs only NumPy and Python 3.8, and imports nothing
from the rest of mlprops.
"""
