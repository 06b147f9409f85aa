import asyncio

import pytest

from cardref_server.errors import CardrefError
from cardref_server.rpc.person_stream import sit


def test_a_seat_whose_stream_ends_in_an_error_says_so_in_words(serve):
    with pytest.raises(CardrefError, match="the seat lost its stream"):
        asyncio.run(sit(None, serve().address, "not a token", lambda: None))
