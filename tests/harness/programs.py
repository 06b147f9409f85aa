"""Finds the programs that the tests of operations run. `.ci/operations` installs them."""

import os
import shutil
from pathlib import Path

import pytest

from tests.harness.cli import ROOT

# Debian keeps PostgreSQL's server off the PATH.
_FOLDERS = [ROOT / ".venv" / "operations" / "bin", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1]]
SEARCH_PATH = os.pathsep.join([*map(str, _FOLDERS), os.environ.get("PATH", "")])


def program(name):
    if found := shutil.which(name, path=SEARCH_PATH):
        return found
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"{name} is missing: run .ci/operations")
