"""Which referee may play a tournament: a lock on its name, which goes when the process does.

SQLite gets a locked file beside the database, and PostgreSQL an advisory lock on a connection of its own.
"""

from __future__ import annotations

import fcntl
import threading
import time
from collections import Counter
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import BigInteger, Connection, func, literal, select
from sqlalchemy.exc import SQLAlchemyError

from cardref_server.errors import CardrefError
from cardref_server.store.database import Database, StoreError

# PostgreSQL takes a moment to notice that the last holder has gone.
_TRIES, _SECONDS_BETWEEN_TRIES = 10, 0.1
# A machine that loses power says no goodbye. With these, its locks go within a minute.
_KEEPALIVES = (
    "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; "
    "SET tcp_user_timeout = 50000"
)


class Claims:
    """A store may take a name more than once, and holds it until it has released it as often."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: dict[str, BinaryIO | Connection] = {}
        self._taken: Counter[str] = Counter()
        self._mutex = threading.Lock()

    def take(self, name: str) -> None:
        for _ in range(_TRIES):
            with self._mutex:
                if lock := self._locks.get(name) or self._lock(name):
                    self._locks[name] = lock
                    self._taken[name] += 1
                    return
            time.sleep(_SECONDS_BETWEEN_TRIES)
        raise CardrefError(
            f"another referee is playing the tournament {name} in {self._database.name}: "
            "stop that one first, or give this tournament another name"
        )

    def release(self, name: str) -> None:
        with self._mutex:
            self._taken[name] -= 1
            if not self._taken[name] and name in self._locks:
                self._locks.pop(name).close()

    def check(self) -> None:
        """Raises StoreError if a lock has gone with its connection, so that another referee could take it."""
        with self._mutex:
            for name, lock in self._locks.items():
                try:
                    if isinstance(lock, Connection):
                        lock.execute(select(1))
                except SQLAlchemyError:
                    raise StoreError(
                        f"the connection that reserved the tournament {name} in {self._database.name} "
                        "was lost: start again when the database is back"
                    ) from None

    def close(self) -> None:
        with self._mutex:
            while self._locks:
                self._locks.popitem()[1].close()

    def _lock(self, name: str) -> BinaryIO | Connection | None:
        key, path = sha256(f"cardref tournament {name}".encode()).digest()[:8], self._database.path
        return self._advisory_lock(key) if path is None else _file_lock(path, key)

    def _advisory_lock(self, key: bytes) -> Connection | None:
        number = literal(int.from_bytes(key, signed=True), BigInteger)
        with self._database.in_words("reserve a tournament in"), ExitStack() as unless_locked:
            connection = unless_locked.enter_context(self._database.engine.connect())
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.detach()  # Closing it must end it, not hand it and its lock back to the pool.
            connection.exec_driver_sql(_KEEPALIVES)
            if not connection.scalar(select(func.pg_try_advisory_lock(number))):
                return None
            unless_locked.pop_all()
            return connection


def _file_lock(database: Path, key: bytes) -> BinaryIO | None:
    folder = Path(f"{database.resolve()}-locks")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        with ExitStack() as unless_locked:
            file = unless_locked.enter_context((folder / key.hex()).open("ab"))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            unless_locked.pop_all()
            return file
    except BlockingIOError:
        return None
    except OSError as error:
        raise StoreError(
            f"cannot lock a file in {folder} ({error.strerror}): keep the database in a writable local folder"
        ) from None
