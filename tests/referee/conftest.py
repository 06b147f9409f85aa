import pytest

from tests.referee.room import Room


@pytest.fixture
def room():
    return Room()


@pytest.fixture
def bot(room):
    """The stream under test."""
    return room.connect("bot")


@pytest.fixture
def other(room):
    """An opponent that answers at once."""
    return room.connect("other", prompt=True)
