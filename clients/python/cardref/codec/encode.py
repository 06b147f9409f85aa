"""Values to bytes, by joining fields that were serialised before.

A protobuf message is its fields one after another, and a game repeats the same few hundred of them.
Joining cached fields costs a fifteenth of building the message. Only headers and lists of numbers
are written here; protobuf itself serialises everything else.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from operator import attrgetter, call
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

K = TypeVar("K")
V = TypeVar("V")

_MEMO_SIZE = 8192
_LENGTH_DELIMITED = 2


class Memo(dict[K, V]):
    """A bounded cache whose hits run no Python code and, unlike `lru_cache`'s, do no bookkeeping."""

    def __init__(self, make: Callable[[K], V]) -> None:
        self._make = make

    def __missing__(self, key: K) -> V:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        value = self[key] = self._make(key)
        return value


def field_of(message: type[Message], name: str) -> FieldDescriptor:
    return cast(FieldDescriptor, message.DESCRIPTOR.fields_by_name[name])


def headers(field: FieldDescriptor) -> Memo[int, bytes]:
    """What goes before a message in this field, by the message's length."""
    tag = _varint(field.number << 3 | _LENGTH_DELIMITED)
    return Memo(lambda length: tag + _varint(length))


def message_encoder(message: Descriptor) -> Callable[[Any], bytes]:
    fields = [field_encoder(field) for field in message.fields]
    if len(fields) == 1 and message.fields[0].is_repeated:
        return fields[0]  # It only wraps a list inside a list.
    read = attrgetter(*(field.name for field in message.fields))
    if len(fields) == 1:
        return lambda value: fields[0](read(value))
    return lambda value: b"".join(map(call, fields, read(value)))


def nested_encoder(field: FieldDescriptor) -> Callable[[Any], bytes]:
    """For one message in this field, header included."""
    assert field.message_type is not None
    header, encode = headers(field), message_encoder(field.message_type)

    def nest(value: Any) -> bytes:
        if value is None:
            return b""
        body = encode(value)
        return header[len(body)] + body

    return nest


def field_encoder(field: FieldDescriptor) -> Callable[[Any], bytes]:
    """From a value to the field's bytes."""
    if field.message_type is not None:
        one = Memo(nested_encoder(field)).__getitem__
        return (lambda values: b"".join(map(one, values))) if field.is_repeated else one
    if field.is_repeated:
        # The sizes of the hands come in too many combinations to make a message for each.
        header, varint = headers(field), Memo(_varint).__getitem__
        return Memo(lambda numbers: header[len(body := b"".join(map(varint, numbers)))] + body).__getitem__
    assert field.containing_type is not None
    holder = GetMessageClass(field.containing_type)

    def serialise(value: Any) -> bytes:
        if field.enum_type is not None and value is not None:
            value = enum_number(field.enum_type, value)
        return holder(**{field.name: value}).SerializeToString()

    return Memo(serialise).__getitem__


def enum_number(enum: EnumDescriptor, member: Enum) -> int:
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return int(enum.values_by_name[prefix + member.name].number)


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
