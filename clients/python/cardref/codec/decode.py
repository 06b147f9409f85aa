"""Parsed messages to values, guided by the values' type hints."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from cardref.codec.encode import enum_number
from cardref.games.notation import Notated

Decoder = Callable[[Any], Any]

_text_of = attrgetter("text")


def message_decoder(kind: Any, message: Descriptor) -> Decoder:
    if get_origin(kind) is tuple:
        return field_decoder(kind, message.fields[0])
    if issubclass(kind, Notated):
        # An unset card has no text, and comes out as None.
        known = {value.text: value for value in kind.all()}
        return lambda parsed: known.get(parsed.text)
    hints = get_type_hints(kind)
    readers = {f.name: field_decoder(hints[f.name], message.fields_by_name[f.name]) for f in fields(kind)}
    if any(field.kw_only for field in fields(kind)):
        return lambda parsed: kind(**{name: read(parsed) for name, read in readers.items()})
    in_order = list(readers.values())
    return lambda parsed: kind(*[read(parsed) for read in in_order])


def field_decoder(hint: Any, field: FieldDescriptor) -> Decoder:
    """Takes the message that holds the field."""
    name, read = field.name, attrgetter(field.name)
    if isinstance(hint, UnionType) or field.is_repeated:
        hint = next(option for option in get_args(hint) if option is not NoneType)
    if field.enum_type is not None:
        members = {enum_number(field.enum_type, member): member for member in hint}
        return lambda parsed: members.get(read(parsed))
    if field.message_type is None:
        if field.is_repeated:
            return lambda parsed: tuple(read(parsed)[:])
        return (
            (lambda parsed: read(parsed) if parsed.HasField(name) else None) if field.has_presence else read
        )
    decode = message_decoder(hint, field.message_type)
    if not field.is_repeated:
        return lambda parsed: decode(read(parsed))
    # A slice of a repeated field is a list, which is far quicker to walk than the field itself.
    if get_origin(hint) is None and issubclass(hint, Notated):
        find = {value.text: value for value in hint.all()}.__getitem__
        return lambda parsed: tuple(map(find, map(_text_of, read(parsed)[:])))
    return lambda parsed: tuple(map(decode, read(parsed)[:]))
