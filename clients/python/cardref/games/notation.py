"""Cards and actions: a fixed set of immutable values, each known by its text in the rulebook."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from operator import attrgetter
from typing import ClassVar, NoReturn, Self


class Notated:
    """There is one instance for each text, so `Card("R5") is Card("R5")`, and comparing is cheap."""

    # Hashed by address, a set of cards would have another order in each process, and a bot that walks one
    # would not repeat. Each value holds a built-in method for its hash, which is far quicker than a `def`.
    __slots__ = ("__hash__", "code", "text")

    text: str
    code: int
    """The value's place among all of its class. Records store it, so the order must never change."""

    _known: ClassVar[dict[str, Self]]
    _noun: ClassVar[str]
    _examples: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls._known = {}

    def __new__(cls, text: str) -> Self:
        try:
            return cls._known[text]
        except KeyError:
            raise ValueError(
                f"{reprlib.repr(text)} is not {cls._noun}: write it like {cls._examples}"
            ) from None

    @classmethod
    def _define(cls, text: str, **fields: object) -> Self:
        value = object.__new__(cls)
        code = len(cls._known)
        for name, field in {"text": text, "code": code, "__hash__": code.conjugate, **fields}.items():
            object.__setattr__(value, name, field)
        cls._known[text] = value
        return value

    @classmethod
    def all(cls) -> tuple[Self, ...]:
        """Every value, once, in order."""
        return tuple(cls._known.values())

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{self.text} cannot be changed")

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.text,)

    def __lt__(self, other: Self) -> bool:
        # With this defined, `==` is looked up in Python too, so `in` and `list.remove` on a sequence of these
        # cost several times what `is` does. The rules avoid them in what runs for every decision.
        return self.code < other.code

    def __repr__(self) -> str:
        return self.text


by_code = attrgetter("code")


def spell(values: Iterable[Notated]) -> str:
    return " ".join(value.text for value in values)
