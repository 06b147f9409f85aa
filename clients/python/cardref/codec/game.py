"""One game's share of the protocol: the `game` oneof in a start, a turn, a backlog and an end."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from cardref.codec.decode import Decoder, field_decoder, message_decoder
from cardref.codec.encode import field_encoder, field_of, headers, message_encoder, nested_encoder
from cardref.games.events import Event, PrivateEvent
from cardref.games.game import Game
from cardref.v1 import referee_pb2 as pb


class GameCodec:
    def __init__(self, game: Game, values: ModuleType) -> None:
        """`values` is the game's package, which has its `View` and its events."""
        self.game = game
        self.field = game.name.replace("-", "_")
        options, turn = field_of(pb.MatchStart, self.field), field_of(pb.Turn, self.field)
        events, view, legal = (_inside(turn).fields_by_name[name] for name in ("events", "view", "legal"))
        kinds = {getattr(values, k.name.title().replace("_", "")): k for k in _inside(events).fields}

        self.encode_options = nested_encoder(options)
        self._turn_header, self._view_header, self._event_header = map(headers, (turn, view, events))
        self._encode_view = message_encoder(_inside(view))
        self._encode_legal = field_encoder(legal)
        self._event_encoders = {kind: nested_encoder(field) for kind, field in kinds.items()}

        self.decode_options: Decoder = field_decoder(game.options, options)
        self.decode_view: Decoder = field_decoder(values.View, view)
        self.decode_legal: Decoder = field_decoder(tuple[game.action, ...], legal)  # type: ignore[name-defined]
        self._event_decoders = {
            field.name: message_decoder(kind, _inside(field)) for kind, field in kinds.items()
        }

    def encode_turn(self, events: bytes, view: Any, legal: Iterable[Any]) -> bytes:
        seen = self._encode_view(view)
        body = b"".join((events, self._view_header[len(seen)], seen, self._encode_legal(legal)))
        return self._turn_header[len(body)] + body

    def encode_events(self, events: bytes) -> bytes:
        """For a backlog or an end, where the game has the same field number as in a turn."""
        return self._turn_header[len(events)] + events

    def decode_events(self, parsed: Any) -> tuple[Event, ...]:
        """From the game's part of a turn, a backlog or an end. Skips kinds that a later referee has added."""
        decoders = self._event_decoders
        return tuple(
            decoders[kind](getattr(event, kind))
            for event in parsed.events[:]
            if (kind := event.WhichOneof("kind"))
        )

    def heard(self, event: Event) -> tuple[bytes, int, bytes]:
        """An event's public bytes; then the seat that sees more and its bytes, or -1 and the same."""
        shares: tuple[bytes, int, bytes] | None = getattr(event, "_memo", None)
        if shares is None:
            public = self._nest_event(event.seen_by(None))
            shares = (
                (public, event.seat, self._nest_event(event))
                if isinstance(event, PrivateEvent)
                else (public, -1, public)
            )
            object.__setattr__(event, "_memo", shares)
        return shares

    def _nest_event(self, event: Event) -> bytes:
        body = self._event_encoders[type(event)](event)
        return self._event_header[len(body)] + body


def _inside(field: FieldDescriptor) -> Descriptor:
    assert field.message_type is not None
    return field.message_type
