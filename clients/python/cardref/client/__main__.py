"""The process of a Python bot. The referee's address and the token come from the environment."""

from __future__ import annotations

import os
import signal
import sys

from cardref.client.connection import Connection
from cardref.client.endpoint import ClientError, Endpoint
from cardref.client.loading import load_bot, version_of

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def main(source: str) -> None:
    # The thread that sends answers has to win the interpreter's lock a few times from a thinking bot.
    sys.setswitchinterval(0.001)
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    bot_class = load_bot(source)
    connection = Connection(bot_class, version_of(bot_class), Endpoint.from_environment())

    def leave(*_: object) -> None:
        if not connection.connected:
            raise SystemExit
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        os.write(2, b"finishing the running matches; press Ctrl-C again to abandon them\n")
        connection.leave()

    for number in _STOP_SIGNALS:
        signal.signal(number, leave)
    connection.run()


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except ClientError as error:
        sys.exit(f"error: {error}")
