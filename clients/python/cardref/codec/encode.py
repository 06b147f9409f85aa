"""Values to bytes, by joining fields that were serialised before.

A protobuf message is its fields one after another, and a game repeats the same few hundred of them.
Joining cached fields costs a fifteenth of building the message. Only headers and lists of numbers
are written here; protobuf itself serialises everything else.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter, call
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

from cardref.codec.layout import enum_number, inside
from cardref.codec.memo import Memo
from cardref.games.notation import Notated

Encoder = Callable[[Any], bytes]

_LENGTH_DELIMITED = 2


def headers(field: FieldDescriptor) -> Memo[int, bytes]:
    """What goes before a message in this field, by the message's length."""
    tag = _varint(field.number << 3 | _LENGTH_DELIMITED)
    return Memo(lambda length: tag + _varint(length))


def message_encoder(message: Descriptor, cards: Sequence[Notated] = ()) -> Encoder:
    """`cards` is each of the game's cards, in order, for a message that holds lists of them."""
    fields = [field_encoder(field, cards) for field in message.fields]
    if len(fields) == 1 and message.fields[0].is_repeated:
        return fields[0]  # It only wraps a list inside a list.
    read = attrgetter(*(field.name for field in message.fields))
    if len(fields) == 1:
        return lambda value: fields[0](read(value))
    return lambda value: b"".join(map(call, fields, read(value)))


def nested_encoder(field: FieldDescriptor, cards: Sequence[Notated] = ()) -> Encoder:
    """For one message in this field, header included."""
    header, encode = headers(field), message_encoder(inside(field), cards)

    def nest(value: Any) -> bytes:
        if value is None:
            return b""
        body = encode(value)
        return header[len(body)] + body

    return nest


def field_encoder(field: FieldDescriptor, cards: Sequence[Notated] = ()) -> Encoder:
    """From a value to the field's bytes."""
    if field.message_type is not None:
        nest = nested_encoder(field, cards)
        if not field.is_repeated:
            return Memo(nest).__getitem__
        if "text" not in field.message_type.fields_by_name:
            return lambda values: b"".join(map(nest, values))
        by_code = [nest(card) for card in cards]
        return lambda values: b"".join([by_code[card.code] for card in values])
    if field.is_repeated:
        header, varint = headers(field), Memo(_varint).__getitem__
        return lambda numbers: header[len(body := b"".join(map(varint, numbers)))] + body
    assert field.containing_type is not None
    holder = GetMessageClass(field.containing_type)

    def serialise(value: Any) -> bytes:
        if field.enum_type is not None and value is not None:
            value = enum_number(field, value.name)
        return holder(**{field.name: value}).SerializeToString()

    return Memo(serialise).__getitem__


def split_fields(fields: bytes, size: int) -> list[bytes]:
    """Cuts a run of nested messages with one-byte tags into runs of about `size` bytes."""
    runs = []
    start = at = 0
    while at < len(fields):
        length = shift = 0
        while True:
            at += 1
            length |= (fields[at] & 0x7F) << shift
            shift += 7
            if fields[at] < 0x80:
                break
        at += 1 + length
        if at - start >= size or at == len(fields):
            runs.append(fields[start:at])
            start = at
    return runs


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
