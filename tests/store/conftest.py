import pytest

from tests.harness.postgres import running_postgres


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, cardref):
    """A new store of each kind, which the `cardref` command uses too."""
    if request.param == "sqlite":
        location = str(cardref.folder / "cardref.db")
    else:
        location = request.getfixturevalue("postgres").new_database()
    cardref.env["CARDREF_DB"] = location
    return location
