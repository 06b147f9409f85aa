"""The one wording for a name that is not among the choices."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


def unknown(noun: str, name: str, choices: Iterable[str]) -> str:
    known = sorted(choices)
    problem = f"unknown {noun} {name[:80]!r}"
    if nearest := get_close_matches(name[:80].lower(), known, n=1):
        return f"{problem}: did you mean {nearest[0]!r}?"
    if not known:
        return f"{problem}: there are none"
    more = ", ..." if len(known) > _MOST_LISTED else ""
    return f"{problem}: choose from {', '.join(known[:_MOST_LISTED])}{more}"
