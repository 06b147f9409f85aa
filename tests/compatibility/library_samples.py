"""What the library and the referee make of fixed seeds. Run as a module, it writes fixtures to a folder."""

import json
import pickle
import sys
from hashlib import sha256
from pathlib import Path

from cardref import Clock, Direction, Match, Result
from cardref.games import FEATURES, GAMES
from cardref_server.store.export import export_text
from tests.games.house_tables import house_table
from tests.referee.room import Room

OPTIONS = {
    "uno": [{"max_rounds": 2}, {"scoring": "lowest", "target": 150, "max_decisions": 120}],
    "uno-hearts": [
        {"max_rounds": 2},
        {"pass_three": True, "shoot_the_moon": True, "heart_lock": "any_point", "target": 20},
    ],
}
TABLES = {
    f"{game} {seats} {variant}": (game, seats, options)
    for game, variants in OPTIONS.items()
    for seats in GAMES[game].seats
    for variant, options in enumerate(variants)
} | {f"house rules {seed}": ("uno", *house_table(seed)) for seed in range(24)}


def _pick(step, choices):
    return sha256(str(step).encode()).digest()[0] % choices


def hashes_of(game, seats, options, as_released=bytes):
    """Plays a match on the referee. Returns hashes of its record, its export and what the bots heard."""
    room = Room()
    streams = [room.connect(f"bot{seat}", features=FEATURES) for seat in range(seats)]
    table = room.open(*streams, game=game, options=options, seed=seats)
    while not room.records:
        step = len(table.actions)
        room.now += _pick(-step, 9) / 64
        streams[table.state.seat].answer(index=_pick(step, min(len(table.state.legal), 2 + step % 9)))
    (record,) = room.records
    heard = [as_released(message) for stream in streams for message in stream.messages]
    return {
        "record": record.hash.hex(),
        "export": sha256(export_text(record).encode()).hexdigest(),
        "wire": sha256(b"".join(heard)).hexdigest(),
    }


def values_and_states():
    """Something of each kind that a bot may have pickled, and apart from those a state of each game."""
    values, states = [Direction.LEFT], []
    for name, variants in OPTIONS.items():
        game = GAMES[name]
        options = game.options(**variants[1])
        events = {}
        for seed in range(30):
            state, happened = game.deal(3, options, bytes([seed]))
            for step in range(10_000):
                events.update((type(event), event) for event in happened)
                if not state.legal:
                    break
                if (seed, step) == (0, 20):
                    states.append(state.copy())
                happened = state.apply(state.legal[_pick(step, min(len(state.legal), 2 + step % 9))])
        match = Match("m", name, options, 1, ("a", "b", "c"), Clock(1.0, 2.0), 7, b"c", False)
        result = Result(match, tuple(events.values()), (1,), (1,), (0,), (False,), False, b"s", b"n", b"h")
        values += [game.card.all(), game.action.all(), *events.values(), states[-1].view(1), result]
    return values, states


def texts_of(values):
    return [f"{value!r} | {value}" for value in values]


if __name__ == "__main__":
    folder, (values, states) = Path(sys.argv[1]), values_and_states()
    (folder / "library.pickle").write_bytes(pickle.dumps((values, states)))
    written = {
        "matches": {name: hashes_of(*table) for name, table in TABLES.items()},
        "texts": texts_of(values),
    }
    (folder / "library.json").write_text(json.dumps(written, indent=1) + "\n")
