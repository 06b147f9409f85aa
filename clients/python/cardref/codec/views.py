"""Each game's view as bytes. One is written for every decision, so its fields come out of plain tables.

Lists by `code` and exact dicts are the lookups that the interpreter has short cuts for. No count of cards
reaches 128, so each is its own varint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from cardref.codec.encode import Encoder, field_encoder, headers, nested_encoder
from cardref.codec.layout import Layout, inside
from cardref.codec.memo import Memo
from cardref.games import uno, uno_hearts
from cardref.games.events import Direction
from cardref.games.uno_hearts import Played

T = TypeVar("T")

_COUNTS = range(128)


class _Fields:
    def __init__(self, layout: Layout) -> None:
        self._fields = inside(layout.view).fields_by_name
        self.seats = range(layout.game.seats[-1])

    def one(self, name: str) -> Encoder:
        """For the field's value or, if it is a list of messages, for one of them."""
        field = self._fields[name]
        return nested_encoder(field) if field.message_type else field_encoder(field)

    def listed(self, name: str, values: Iterable[Any]) -> list[bytes]:
        return list(map(self.one(name), values))

    def keyed(self, name: str, values: Iterable[T]) -> dict[T, bytes]:
        encode = self.one(name)
        return {value: encode(value) for value in values}

    def headers(self, name: str) -> list[bytes]:
        header = headers(self._fields[name])
        return [header[length] for length in _COUNTS]

    def together(self, *names: str) -> Memo[tuple[Any, ...], bytes]:
        """For fields that seldom change."""
        encoders = [self.one(name) for name in names]
        return Memo(lambda values: b"".join([e(v) for e, v in zip(encoders, values, strict=True)]))


def uno_view_encoder(layout: Layout) -> Callable[[uno.View], bytes]:
    fields, cards = _Fields(layout), uno.Card.all()
    seat, phase = fields.listed("seat", fields.seats), fields.keyed("phase", uno.Phase)
    hand, top, drawn = (fields.listed(name, cards) for name in ("hand", "top", "drawn"))
    sizes, pile = fields.headers("hand_sizes"), fields.listed("draw_pile_size", _COUNTS)
    color, direction = fields.keyed("color", (None, *uno.Color)), fields.keyed("direction", Direction)
    suspicion = fields.together("suspect", "previous_color")
    standing = fields.together("round", "dealer", "scores", "rounds_won")
    join = b"".join

    def encode(view: uno.View) -> bytes:
        return join(
            (
                seat[view.seat],
                phase[view.phase],
                join([hand[card.code] for card in view.hand]),
                sizes[len(view.hand_sizes)],
                bytes(view.hand_sizes),
                top[view.top.code],
                color[view.color],
                direction[view.direction],
                pile[view.draw_pile_size],
                b"" if view.drawn is None else drawn[view.drawn.code],
                b"" if view.suspect is None else suspicion[view.suspect, view.previous_color],
                standing[view.round, view.dealer, view.scores, view.rounds_won],
            )
        )

    return encode


def uno_hearts_view_encoder(layout: Layout) -> Callable[[uno_hearts.View], bytes]:
    fields, cards = _Fields(layout), uno_hearts.Card.all()
    seat, phase = fields.listed("seat", fields.seats), fields.keyed("phase", uno_hearts.Phase)
    hand, given = fields.listed("hand", cards), fields.listed("given", cards)
    sizes, points = fields.headers("hand_sizes"), fields.headers("points")
    free, pile = fields.listed("hearts_free", (False, True)), fields.listed("draw_pile_size", _COUNTS)
    standing = fields.together("round", "dealer", "scores")
    played = fields.one("trick")
    trick = [
        {
            suit: [played(Played(player, card, suit)) if card.suit in (suit, None) else b"" for card in cards]
            for suit in uno_hearts.Suit
        }
        for player in fields.seats
    ]
    join = b"".join

    def encode(view: uno_hearts.View) -> bytes:
        return join(
            (
                seat[view.seat],
                phase[view.phase],
                join([hand[card.code] for card in view.hand]),
                sizes[len(view.hand_sizes)],
                bytes(view.hand_sizes),
                join([trick[play.seat][play.suit][play.card.code] for play in view.trick]),
                free[view.hearts_free],
                pile[view.draw_pile_size],
                join([given[card.code] for card in view.given]) if view.given else b"",
                points[len(view.points)],
                bytes(view.points),  # A round has 37 in all.
                standing[view.round, view.dealer, view.scores],
            )
        )

    return encode
