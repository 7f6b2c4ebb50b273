import os

import pytest


def needs(is_there, what):
    """Skip a test that needs another program. `.ci/run` installs them all, and insists."""
    is_optional = "MLPROPS_SKIP_NOTHING" not in os.environ
    return pytest.mark.skipif(is_optional and not is_there, reason=f"needs {what}")
