"""Writes one game's share of the protocol."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from cardref.codec import layout as layouts
from cardref.codec.encode import Encoder, headers, nested_encoder
from cardref.codec.layout import Layout
from cardref.codec.views import uno_hearts_view_encoder, uno_view_encoder
from cardref.games.events import Event, PrivateEvent
from cardref.games.notation import Notated

_VIEWS: dict[Layout, Callable[[Layout], Encoder]] = {
    layouts.UNO: uno_view_encoder,
    layouts.UNO_HEARTS: uno_hearts_view_encoder,
}


class Writer:
    def __init__(self, layout: Layout) -> None:
        cards = layout.game.card.all()
        self.options = nested_encoder(layout.options)
        self._turn_header, self._view_header, self._event_header = map(
            headers, (layout.turn, layout.view, layout.events)
        )
        self._view = _VIEWS[layout](layout)
        self._legal = list(map(nested_encoder(layout.legal), layout.game.action.all()))
        self._kinds = {kind: nested_encoder(field, cards) for kind, field in layout.kinds.items()}

    def turn(self, events: bytes, view: Any, legal: Iterable[Notated]) -> bytes:
        seen, actions = self._view(view), self._legal
        parts = [events, self._view_header[len(seen)], seen]
        for action in legal:
            parts.append(actions[action.code])
        body = b"".join(parts)
        return self._turn_header[len(body)] + body

    def events(self, events: bytes) -> bytes:
        """For a backlog or an end, where the game has the same field number as in a turn."""
        return self._turn_header[len(events)] + events

    def heard(self, event: Event) -> tuple[bytes, int, bytes]:
        """An event's public bytes; then the seat that sees more and its bytes, or -1 and the same."""
        shares: tuple[bytes, int, bytes] | None = getattr(event, "_memo", None)
        if shares is None:
            body = self._kinds[type(event)](event)
            whole = self._event_header[len(body)] + body
            if isinstance(event, PrivateEvent) and (public := event.seen_by(None)) is not event:
                shares = self.heard(public)[0], event.seat, whole
            else:
                shares = whole, -1, whole
            object.__setattr__(event, "_memo", shares)
        return shares


@cache
def writer_for(game: str) -> Writer:
    return next(Writer(layout) for layout in layouts.LAYOUTS if layout.game.name == game)
