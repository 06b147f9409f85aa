from cardref.v1 import table_pb2 as _table_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class UnoHeartsHeartLock(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNO_HEARTS_HEART_LOCK_UNSPECIFIED: _ClassVar[UnoHeartsHeartLock]
    UNO_HEARTS_HEART_LOCK_YELLOW13: _ClassVar[UnoHeartsHeartLock]
    UNO_HEARTS_HEART_LOCK_ANY_POINT: _ClassVar[UnoHeartsHeartLock]
    UNO_HEARTS_HEART_LOCK_OFF: _ClassVar[UnoHeartsHeartLock]

class UnoHeartsSuit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNO_HEARTS_SUIT_UNSPECIFIED: _ClassVar[UnoHeartsSuit]
    UNO_HEARTS_SUIT_HEARTS: _ClassVar[UnoHeartsSuit]
    UNO_HEARTS_SUIT_YELLOW: _ClassVar[UnoHeartsSuit]
    UNO_HEARTS_SUIT_GREEN: _ClassVar[UnoHeartsSuit]
    UNO_HEARTS_SUIT_PURPLE: _ClassVar[UnoHeartsSuit]

class UnoHeartsVerb(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNO_HEARTS_VERB_UNSPECIFIED: _ClassVar[UnoHeartsVerb]
    UNO_HEARTS_VERB_PLAY: _ClassVar[UnoHeartsVerb]
    UNO_HEARTS_VERB_GIVE: _ClassVar[UnoHeartsVerb]
    UNO_HEARTS_VERB_ROTATE: _ClassVar[UnoHeartsVerb]

class UnoHeartsPhase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    UNO_HEARTS_PHASE_UNSPECIFIED: _ClassVar[UnoHeartsPhase]
    UNO_HEARTS_PHASE_PLAY: _ClassVar[UnoHeartsPhase]
    UNO_HEARTS_PHASE_GIVE: _ClassVar[UnoHeartsPhase]
    UNO_HEARTS_PHASE_ROTATE: _ClassVar[UnoHeartsPhase]
UNO_HEARTS_HEART_LOCK_UNSPECIFIED: UnoHeartsHeartLock
UNO_HEARTS_HEART_LOCK_YELLOW13: UnoHeartsHeartLock
UNO_HEARTS_HEART_LOCK_ANY_POINT: UnoHeartsHeartLock
UNO_HEARTS_HEART_LOCK_OFF: UnoHeartsHeartLock
UNO_HEARTS_SUIT_UNSPECIFIED: UnoHeartsSuit
UNO_HEARTS_SUIT_HEARTS: UnoHeartsSuit
UNO_HEARTS_SUIT_YELLOW: UnoHeartsSuit
UNO_HEARTS_SUIT_GREEN: UnoHeartsSuit
UNO_HEARTS_SUIT_PURPLE: UnoHeartsSuit
UNO_HEARTS_VERB_UNSPECIFIED: UnoHeartsVerb
UNO_HEARTS_VERB_PLAY: UnoHeartsVerb
UNO_HEARTS_VERB_GIVE: UnoHeartsVerb
UNO_HEARTS_VERB_ROTATE: UnoHeartsVerb
UNO_HEARTS_PHASE_UNSPECIFIED: UnoHeartsPhase
UNO_HEARTS_PHASE_PLAY: UnoHeartsPhase
UNO_HEARTS_PHASE_GIVE: UnoHeartsPhase
UNO_HEARTS_PHASE_ROTATE: UnoHeartsPhase

class UnoHeartsTurn(_message.Message):
    __slots__ = ("events", "view", "legal")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[UnoHeartsEvent]
    view: UnoHeartsView
    legal: _containers.RepeatedCompositeFieldContainer[UnoHeartsAction]
    def __init__(self, events: _Optional[_Iterable[_Union[UnoHeartsEvent, _Mapping]]] = ..., view: _Optional[_Union[UnoHeartsView, _Mapping]] = ..., legal: _Optional[_Iterable[_Union[UnoHeartsAction, _Mapping]]] = ...) -> None: ...

class UnoHeartsEvents(_message.Message):
    __slots__ = ("events",)
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[UnoHeartsEvent]
    def __init__(self, events: _Optional[_Iterable[_Union[UnoHeartsEvent, _Mapping]]] = ...) -> None: ...

class UnoHeartsOptions(_message.Message):
    __slots__ = ("target", "heart_lock", "pass_three", "shoot_the_moon", "max_rounds")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    HEART_LOCK_FIELD_NUMBER: _ClassVar[int]
    PASS_THREE_FIELD_NUMBER: _ClassVar[int]
    SHOOT_THE_MOON_FIELD_NUMBER: _ClassVar[int]
    MAX_ROUNDS_FIELD_NUMBER: _ClassVar[int]
    target: int
    heart_lock: UnoHeartsHeartLock
    pass_three: bool
    shoot_the_moon: bool
    max_rounds: int
    def __init__(self, target: _Optional[int] = ..., heart_lock: _Optional[_Union[UnoHeartsHeartLock, str]] = ..., pass_three: _Optional[bool] = ..., shoot_the_moon: _Optional[bool] = ..., max_rounds: _Optional[int] = ...) -> None: ...

class UnoHeartsCard(_message.Message):
    __slots__ = ("text", "suit", "number", "points")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SUIT_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    text: str
    suit: UnoHeartsSuit
    number: int
    points: int
    def __init__(self, text: _Optional[str] = ..., suit: _Optional[_Union[UnoHeartsSuit, str]] = ..., number: _Optional[int] = ..., points: _Optional[int] = ...) -> None: ...

class UnoHeartsAction(_message.Message):
    __slots__ = ("text", "verb", "card", "suit", "direction")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VERB_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    SUIT_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    text: str
    verb: UnoHeartsVerb
    card: UnoHeartsCard
    suit: UnoHeartsSuit
    direction: _table_pb2.Direction
    def __init__(self, text: _Optional[str] = ..., verb: _Optional[_Union[UnoHeartsVerb, str]] = ..., card: _Optional[_Union[UnoHeartsCard, _Mapping]] = ..., suit: _Optional[_Union[UnoHeartsSuit, str]] = ..., direction: _Optional[_Union[_table_pb2.Direction, str]] = ...) -> None: ...

class UnoHeartsView(_message.Message):
    __slots__ = ("seat", "phase", "hand", "hand_sizes", "trick", "hearts_free", "draw_pile_size", "given", "points", "round", "dealer", "scores")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZES_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    HEARTS_FREE_FIELD_NUMBER: _ClassVar[int]
    DRAW_PILE_SIZE_FIELD_NUMBER: _ClassVar[int]
    GIVEN_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    seat: int
    phase: UnoHeartsPhase
    hand: _containers.RepeatedCompositeFieldContainer[UnoHeartsCard]
    hand_sizes: _containers.RepeatedScalarFieldContainer[int]
    trick: _containers.RepeatedCompositeFieldContainer[UnoHeartsPlayed]
    hearts_free: bool
    draw_pile_size: int
    given: _containers.RepeatedCompositeFieldContainer[UnoHeartsCard]
    points: _containers.RepeatedScalarFieldContainer[int]
    round: int
    dealer: int
    scores: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, seat: _Optional[int] = ..., phase: _Optional[_Union[UnoHeartsPhase, str]] = ..., hand: _Optional[_Iterable[_Union[UnoHeartsCard, _Mapping]]] = ..., hand_sizes: _Optional[_Iterable[int]] = ..., trick: _Optional[_Iterable[_Union[UnoHeartsPlayed, _Mapping]]] = ..., hearts_free: _Optional[bool] = ..., draw_pile_size: _Optional[int] = ..., given: _Optional[_Iterable[_Union[UnoHeartsCard, _Mapping]]] = ..., points: _Optional[_Iterable[int]] = ..., round: _Optional[int] = ..., dealer: _Optional[int] = ..., scores: _Optional[_Iterable[int]] = ...) -> None: ...

class UnoHeartsEvent(_message.Message):
    __slots__ = ("round_started", "dealt", "gave", "received", "played", "took", "drew", "rotated", "round_ended")
    ROUND_STARTED_FIELD_NUMBER: _ClassVar[int]
    DEALT_FIELD_NUMBER: _ClassVar[int]
    GAVE_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    TOOK_FIELD_NUMBER: _ClassVar[int]
    DREW_FIELD_NUMBER: _ClassVar[int]
    ROTATED_FIELD_NUMBER: _ClassVar[int]
    ROUND_ENDED_FIELD_NUMBER: _ClassVar[int]
    round_started: _table_pb2.RoundStarted
    dealt: UnoHeartsDealt
    gave: UnoHeartsGave
    received: UnoHeartsReceived
    played: UnoHeartsPlayed
    took: UnoHeartsTook
    drew: UnoHeartsDrew
    rotated: UnoHeartsRotated
    round_ended: UnoHeartsRoundEnded
    def __init__(self, round_started: _Optional[_Union[_table_pb2.RoundStarted, _Mapping]] = ..., dealt: _Optional[_Union[UnoHeartsDealt, _Mapping]] = ..., gave: _Optional[_Union[UnoHeartsGave, _Mapping]] = ..., received: _Optional[_Union[UnoHeartsReceived, _Mapping]] = ..., played: _Optional[_Union[UnoHeartsPlayed, _Mapping]] = ..., took: _Optional[_Union[UnoHeartsTook, _Mapping]] = ..., drew: _Optional[_Union[UnoHeartsDrew, _Mapping]] = ..., rotated: _Optional[_Union[UnoHeartsRotated, _Mapping]] = ..., round_ended: _Optional[_Union[UnoHeartsRoundEnded, _Mapping]] = ...) -> None: ...

class UnoHeartsDealt(_message.Message):
    __slots__ = ("seat", "count", "cards")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    count: int
    cards: _containers.RepeatedCompositeFieldContainer[UnoHeartsCard]
    def __init__(self, seat: _Optional[int] = ..., count: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[UnoHeartsCard, _Mapping]]] = ...) -> None: ...

class UnoHeartsGave(_message.Message):
    __slots__ = ("seat", "card")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: UnoHeartsCard
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[UnoHeartsCard, _Mapping]] = ...) -> None: ...

class UnoHeartsReceived(_message.Message):
    __slots__ = ("seat", "giver", "count", "cards")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    GIVER_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    giver: int
    count: int
    cards: _containers.RepeatedCompositeFieldContainer[UnoHeartsCard]
    def __init__(self, seat: _Optional[int] = ..., giver: _Optional[int] = ..., count: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[UnoHeartsCard, _Mapping]]] = ...) -> None: ...

class UnoHeartsPlayed(_message.Message):
    __slots__ = ("seat", "card", "suit")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    SUIT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: UnoHeartsCard
    suit: UnoHeartsSuit
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[UnoHeartsCard, _Mapping]] = ..., suit: _Optional[_Union[UnoHeartsSuit, str]] = ...) -> None: ...

class UnoHeartsTook(_message.Message):
    __slots__ = ("seat", "points")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    points: int
    def __init__(self, seat: _Optional[int] = ..., points: _Optional[int] = ...) -> None: ...

class UnoHeartsDrew(_message.Message):
    __slots__ = ("seat", "cards", "points")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    cards: _containers.RepeatedCompositeFieldContainer[UnoHeartsCard]
    points: int
    def __init__(self, seat: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[UnoHeartsCard, _Mapping]]] = ..., points: _Optional[int] = ...) -> None: ...

class UnoHeartsRotated(_message.Message):
    __slots__ = ("seat", "direction")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    seat: int
    direction: _table_pb2.Direction
    def __init__(self, seat: _Optional[int] = ..., direction: _Optional[_Union[_table_pb2.Direction, str]] = ...) -> None: ...

class UnoHeartsRoundEnded(_message.Message):
    __slots__ = ("round", "shooter", "points", "scores")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SHOOTER_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    round: int
    shooter: int
    points: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, round: _Optional[int] = ..., shooter: _Optional[int] = ..., points: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[int]] = ...) -> None: ...
