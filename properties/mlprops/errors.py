"""The one error that users see: something stopped us from checking."""

from collections.abc import Iterable
from difflib import get_close_matches


class CouldNotCheck(Exception):
    """A usage error, a failed import or a broken adapter. Never an accusation of the target."""


def unknown(what: str, name: str, known: Iterable[str]) -> CouldNotCheck:
    """Complain of a wrong name, and point to the nearest right one."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    if nearest := get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5):
        advice = f" Did you mean {by_lower_case[nearest[0]]!r}?"
    elif 0 < len(by_lower_case) <= 15:
        advice = f" Choose from: {', '.join(by_lower_case.values())}."
    else:
        advice = ""
    return CouldNotCheck(f"No {what} {name!r}.{advice}")


def printable(text: str) -> str:
    """Text from a target or a file, with control characters spelt out so that they do nothing."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
