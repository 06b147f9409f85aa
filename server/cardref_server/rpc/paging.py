"""A page of a tournament's matches, as the calls that list them ask for it."""

from __future__ import annotations

from cardref_server.errors import UsageError
from cardref_server.store.matches import Matches, MatchSummary

_USUAL_PAGE, _LARGEST_PAGE = 100, 1000


def page_of(
    matches: Matches, run_id: str, size: int, token: str, bot: str | None, *, at_fault: bool = False
) -> tuple[list[MatchSummary], str]:
    """With the next page's token. It blocks."""
    if token and not (token.isdecimal() and len(token) < 19):
        raise UsageError("page_token is not one that was given out: copy next_page_token")
    size, before = min(size or _USUAL_PAGE, _LARGEST_PAGE), int(token) if token else None
    page = matches.page(limit=size + 1, before=before, run_id=run_id, bot=bot, at_fault=at_fault)
    return page[:size], str(page[size - 1].serial) if len(page) > size else ""
