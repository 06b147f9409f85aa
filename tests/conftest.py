import signal

import pytest

from tests.harness.cli import Cardref
from tests.harness.service import Service

# A shell starts a background job with SIGINT ignored, and the bots that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def cardref(tmp_path):
    """The `cardref` command, run in an empty folder. What it started is ended afterwards."""
    with Cardref(tmp_path) as command:
        yield command


@pytest.fixture
def serve(cardref):
    """Starts `cardref serve` on a free loopback port, with the given flags."""
    return lambda *flags, **how: Service(cardref, *flags, **how)
