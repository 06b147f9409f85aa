"""Values to bytes, a field at a time.

A protobuf message is its fields one after another, and a game repeats the same few hundred cards, actions and
events. Those are serialised once, by protobuf, and copied from then on. Numbers are written afresh, since
looking one up would cost more in loads from memory.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from operator import attrgetter
from typing import Any, Final, final

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass
from librt.strings import BytesWriter
from librt.vecs import vec

from cardref.codec.by_identity import ByIdentity
from cardref.codec.layout import enum_numbers, inside
from cardref.codec.wire import LENGTH_DELIMITED, ONE_BYTE, VARINT, Frame, tag_of, write_varint
from cardref.games.notation import Notated

_CODES: Final = 256
"""A record keeps a code in one byte."""
_NUMBER_TYPES: Final = FieldDescriptor.TYPE_UINT32, FieldDescriptor.TYPE_BOOL


class Field(ABC):
    """Encodes one field of a message."""

    @abstractmethod
    def write(self, out: BytesWriter, value: Any) -> None:
        """The value is never `None`: such a field is left unset."""


@final
class Nested(Field):
    """A message. Each of its fields comes from the value's attribute of the same name."""

    def __init__(self, field: FieldDescriptor) -> None:
        fields = inside(field).fields
        self._frame = Frame(field)
        self._fields = vec[Field]([_field_for(each) for each in fields])
        self._read: Callable[[object], Any] = attrgetter(*[each.name for each in fields])
        self._has_one_field = len(fields) == 1
        self._wraps_a_list = self._has_one_field and bool(fields[0].is_repeated)

    def values_of(self, value: object) -> tuple[Any, ...]:
        if self._has_one_field:
            return (value if self._wraps_a_list else self._read(value),)
        values: tuple[Any, ...] = self._read(value)
        return values

    def encode(self, value: object) -> bytes:
        out = BytesWriter()
        self.write(out, value)
        return out.getvalue()

    def write(self, out: BytesWriter, value: Any) -> None:
        self.write_values(out, self.values_of(value))

    def write_values(self, out: BytesWriter, values: tuple[Any, ...]) -> None:
        """Takes a value for each field, in the order of the .proto file."""
        start = self._frame.open(out)
        for field, value in zip(self._fields, values):  # noqa: B905 (with `strict` it is not compiled)
            if value is not None:
                field.write(out, value)
        self._frame.close(out, start)


@final
class _OneNotated(Field):
    """A card or an action."""

    def __init__(self, field: FieldDescriptor) -> None:
        self._one = Nested(field)
        self.by_code: list[bytes | None] = [None] * _CODES

    def write(self, out: BytesWriter, value: Any) -> None:
        notated: Notated = value
        encoded = self.by_code[notated.code]
        if encoded is None:
            encoded = self.by_code[notated.code] = self._one.encode(value)
        out.write(encoded)


@final
class NotatedList(Field):
    """A list of cards or of actions."""

    def __init__(self, field: FieldDescriptor) -> None:
        self._one = _OneNotated(field)

    def write(self, out: BytesWriter, value: Any) -> None:
        values: tuple[Notated, ...] = value
        by_code = self._one.by_code
        for each in values:
            encoded = by_code[each.code]
            if encoded is None:
                self._one.write(out, each)
            else:
                out.write(encoded)


@final
class _MessageList(Field):
    """A list of any other messages."""

    def __init__(self, field: FieldDescriptor) -> None:
        self._one = Nested(field)
        self._shared = ByIdentity()

    def write(self, out: BytesWriter, value: Any) -> None:
        values: tuple[object, ...] = value
        for each in values:
            encoded: bytes | None = self._shared.get(each)
            if encoded is None:
                encoded = self._one.encode(each)
                self._shared.keep_if_shared(each, encoded)
            out.write(encoded)


@final
class _Number(Field):
    """A whole number or a truth value."""

    def __init__(self, field: FieldDescriptor) -> None:
        self._tag = tag_of(field, VARINT)
        self._writes_zero = bool(field.has_presence)

    def write(self, out: BytesWriter, value: Any) -> None:
        number: int = value
        if number or self._writes_zero:
            out.write(self._tag)
            if number < ONE_BYTE:
                out.append(number)
            else:
                write_varint(out, number)


@final
class _NumberList(Field):
    """A number for each seat."""

    def __init__(self, field: FieldDescriptor) -> None:
        self._opening = tag_of(field, LENGTH_DELIMITED) + bytes(1)

    def write(self, out: BytesWriter, value: Any) -> None:
        numbers: tuple[int, ...] = value
        if not numbers:
            return
        out.write(self._opening)
        start = len(out)
        for number in numbers:
            if number < ONE_BYTE:
                out.append(number)
            else:
                write_varint(out, number)
        size = len(out) - start
        assert size < ONE_BYTE
        out[start - 1] = size


@final
class _Word(Field):
    """One of a few values: an enum's member, or the text of a card or an action."""

    def __init__(self, field: FieldDescriptor) -> None:
        self._field = field
        self._known: dict[object, bytes] = {}

    def write(self, out: BytesWriter, value: Any) -> None:
        out.write(self._known.get(value) or self._encode_new(value))

    def _encode_new(self, value: Any) -> bytes:
        field = self._field
        assert field.containing_type is not None
        sent = value if field.enum_type is None else enum_numbers(field)[value.name]
        encoded: bytes = GetMessageClass(field.containing_type)(**{field.name: sent}).SerializeToString()
        self._known[value] = encoded
        return encoded


def _field_for(field: FieldDescriptor) -> Field:
    if field.type in _NUMBER_TYPES:
        return _NumberList(field) if field.is_repeated else _Number(field)
    if field.message_type is None:
        return _Word(field)
    if "text" in field.message_type.fields_by_name:
        return NotatedList(field) if field.is_repeated else _OneNotated(field)
    return _MessageList(field) if field.is_repeated else Nested(field)
