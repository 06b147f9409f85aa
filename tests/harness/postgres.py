"""A real PostgreSQL server on loopback, in a temporary folder."""

import itertools
import os
import secrets
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from tests.harness.programs import program
from tests.harness.waiting import PATIENCE, wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self, port, password):
        self.port = port
        self.password = password
        self._numbers = itertools.count()

    def url(self, database="postgres"):
        return f"postgresql://cardref:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, name=None):
        name = name or f"test{next(self._numbers)}"
        sql(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def running_postgres():
    initdb, postgres = program("initdb"), program("postgres")
    server = Postgres(free_port(), secrets.token_hex(16))
    # It refuses to run as root.
    user = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
    with TemporaryDirectory(prefix="cardref-postgres-") as folder:
        Path(folder, "password").write_text(server.password)
        if user:
            shutil.chown(folder, user["user"])
        making = "--username=cardref", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "--no-locale"
        subprocess.run([initdb, "data", *making, "-EUTF8"], cwd=folder, check=True, **user)
        flags = "-D", "data", "-h", "127.0.0.1", "-p", str(server.port), "-k", "", "-F"
        with subprocess.Popen([postgres, *flags], cwd=folder, **user) as process:
            try:
                wait_for(lambda: process.poll() is not None or _answers(server), "PostgreSQL")
                yield server
            finally:
                process.send_signal(signal.SIGQUIT)
                process.wait(PATIENCE)


def _answers(server):
    try:
        return sql(server.url(), "SELECT 1")
    except psycopg.OperationalError:
        return False
