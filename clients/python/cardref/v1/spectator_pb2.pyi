from cardref.v1 import referee_pb2 as _referee_pb2
from cardref.v1 import uno_pb2 as _uno_pb2
from cardref.v1 import uno_hearts_pb2 as _uno_hearts_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Disclosure(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DISCLOSURE_UNSPECIFIED: _ClassVar[Disclosure]
    DISCLOSURE_PUBLIC: _ClassVar[Disclosure]
    DISCLOSURE_RESULT: _ClassVar[Disclosure]
    DISCLOSURE_FULL: _ClassVar[Disclosure]
DISCLOSURE_UNSPECIFIED: Disclosure
DISCLOSURE_PUBLIC: Disclosure
DISCLOSURE_RESULT: Disclosure
DISCLOSURE_FULL: Disclosure

class ListLiveMatchesRequest(_message.Message):
    __slots__ = ("tournament",)
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    tournament: str
    def __init__(self, tournament: _Optional[str] = ...) -> None: ...

class ListLiveMatchesResponse(_message.Message):
    __slots__ = ("matches",)
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[LiveMatch]
    def __init__(self, matches: _Optional[_Iterable[_Union[LiveMatch, _Mapping]]] = ...) -> None: ...

class LiveMatch(_message.Message):
    __slots__ = ("match_id", "bots", "round", "scores")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    bots: _containers.RepeatedScalarFieldContainer[str]
    round: int
    scores: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, match_id: _Optional[str] = ..., bots: _Optional[_Iterable[str]] = ..., round: _Optional[int] = ..., scores: _Optional[_Iterable[int]] = ...) -> None: ...

class WatchMatchRequest(_message.Message):
    __slots__ = ("match_id",)
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    def __init__(self, match_id: _Optional[str] = ...) -> None: ...

class WatchMatchResponse(_message.Message):
    __slots__ = ("start", "moves", "end")
    START_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    start: WatchedStart
    moves: WatchedMoves
    end: WatchedEnd
    def __init__(self, start: _Optional[_Union[WatchedStart, _Mapping]] = ..., moves: _Optional[_Union[WatchedMoves, _Mapping]] = ..., end: _Optional[_Union[WatchedEnd, _Mapping]] = ...) -> None: ...

class WatchedStart(_message.Message):
    __slots__ = ("match_id", "bots", "disclosure", "uno", "uno_hearts")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    DISCLOSURE_FIELD_NUMBER: _ClassVar[int]
    UNO_FIELD_NUMBER: _ClassVar[int]
    UNO_HEARTS_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    bots: _containers.RepeatedScalarFieldContainer[str]
    disclosure: Disclosure
    uno: _uno_pb2.UnoOptions
    uno_hearts: _uno_hearts_pb2.UnoHeartsOptions
    def __init__(self, match_id: _Optional[str] = ..., bots: _Optional[_Iterable[str]] = ..., disclosure: _Optional[_Union[Disclosure, str]] = ..., uno: _Optional[_Union[_uno_pb2.UnoOptions, _Mapping]] = ..., uno_hearts: _Optional[_Union[_uno_hearts_pb2.UnoHeartsOptions, _Mapping]] = ...) -> None: ...

class WatchedMoves(_message.Message):
    __slots__ = ("moves",)
    MOVES_FIELD_NUMBER: _ClassVar[int]
    moves: _containers.RepeatedCompositeFieldContainer[WatchedMove]
    def __init__(self, moves: _Optional[_Iterable[_Union[WatchedMove, _Mapping]]] = ...) -> None: ...

class WatchedMove(_message.Message):
    __slots__ = ("number", "uno", "uno_hearts")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    UNO_FIELD_NUMBER: _ClassVar[int]
    UNO_HEARTS_FIELD_NUMBER: _ClassVar[int]
    number: int
    uno: UnoWatchedMove
    uno_hearts: UnoHeartsWatchedMove
    def __init__(self, number: _Optional[int] = ..., uno: _Optional[_Union[UnoWatchedMove, _Mapping]] = ..., uno_hearts: _Optional[_Union[UnoHeartsWatchedMove, _Mapping]] = ...) -> None: ...

class UnoWatchedMove(_message.Message):
    __slots__ = ("events", "view")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_uno_pb2.UnoEvent]
    view: _uno_pb2.UnoView
    def __init__(self, events: _Optional[_Iterable[_Union[_uno_pb2.UnoEvent, _Mapping]]] = ..., view: _Optional[_Union[_uno_pb2.UnoView, _Mapping]] = ...) -> None: ...

class UnoHeartsWatchedMove(_message.Message):
    __slots__ = ("events", "view")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_uno_hearts_pb2.UnoHeartsEvent]
    view: _uno_hearts_pb2.UnoHeartsView
    def __init__(self, events: _Optional[_Iterable[_Union[_uno_hearts_pb2.UnoHeartsEvent, _Mapping]]] = ..., view: _Optional[_Union[_uno_hearts_pb2.UnoHeartsView, _Mapping]] = ...) -> None: ...

class WatchedEnd(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_referee_pb2.SeatResult]
    def __init__(self, results: _Optional[_Iterable[_Union[_referee_pb2.SeatResult, _Mapping]]] = ...) -> None: ...
