import json
import os
import secrets
import subprocess

import pytest

from tests.harness.cli import ROOT
from tests.harness.programs import program


@pytest.fixture
def passwords():
    names = "POSTGRES_PASSWORD", "GRAFANA_PASSWORD", "CARDREF_ADMIN_TOKEN"
    return {name: secrets.token_hex(16) for name in names}


@pytest.fixture
def compose_services():
    """Takes the variables, and gives the services as `docker-compose config` reads them."""

    def read(variables):
        file = ROOT / "deploy" / "compose.yaml"
        command = [
            program("docker-compose"),
            "--file",
            file,
            "--env-file",
            os.devnull,
            "config",
            "--format",
            "json",
        ]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
        return json.loads(done.stdout)["services"]

    return read
