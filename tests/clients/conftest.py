from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.clients.projects import CLIENTS, Project, Workshop
from tests.clients.stage import Stage
from tests.harness.cli import Cardref


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # Whichever test comes first waits for a compiler with an empty cache.
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.timeout(900))


@pytest.fixture(scope="session")
def workshop(tmp_path_factory: pytest.TempPathFactory, worker_id: str) -> Workshop:
    base = tmp_path_factory.getbasetemp()
    directory = (base if worker_id == "master" else base.parent) / "workshop"
    directory.mkdir(exist_ok=True)
    return Workshop(directory)


@pytest.fixture(params=CLIENTS)
def project(request: pytest.FixtureRequest, workshop: Workshop) -> Project:
    return workshop.project(request.param)


@pytest.fixture
def stage(cardref: Cardref) -> Iterator[Stage]:
    stage = Stage(cardref)
    yield stage
    stage.close()


@pytest.fixture
def socket() -> Iterator[Path]:
    # pytest's own folders are too long for a socket's path.
    with TemporaryDirectory() as folder:
        yield Path(folder) / "the referee"
