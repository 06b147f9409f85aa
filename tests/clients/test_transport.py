"""The ways to reach a referee: TCP and Unix sockets, with and without TLS, and from inside a sandbox."""

from __future__ import annotations

from pathlib import Path

import grpc
import pytest

from cardref.v1 import referee_pb2 as pb
from cardref_server.rpc.authority import local_identity
from tests.clients.projects import Project, require
from tests.clients.stage import Stage
from tests.harness.cli import Running
from tests.harness.waiting import wait_for


def certify(folder: Path) -> tuple[grpc.ServerCredentials, str]:
    """A server's credentials for this machine, and the path of the authority behind them."""
    folder.mkdir()
    identity = local_identity(folder, "127.0.0.1")
    return grpc.ssl_server_credentials([(identity.key, identity.chain)]), str(identity.authority)


def assert_plays(bot: Running, stage: Stage) -> None:
    stream = stage.welcome()
    turn = {"id": 1, "uno_hearts": {"view": {}, "legal": [{}]}}
    stream.send(pb.Update(start={"uno_hearts": {}}), pb.Update(turn=turn))
    assert stream.answers(1) == [pb.Answer(turn_id=1)]
    stream.end()
    assert (bot.wait(), bot.stderr) == (0, "")


@pytest.mark.parametrize("address", ["127.0.0.1:{port}", "tls://localhost:{port}", "unix:{socket}"])
def test_tls_with_a_private_authority(
    project: Project, stage: Stage, tmp_path: Path, socket: Path, address: str
) -> None:
    credentials, ca = certify(tmp_path / "tls")
    port = stage.listen(f"unix:{socket}" if "unix" in address else "127.0.0.1:0", credentials)
    address = address.format(port=port, socket=socket)
    assert_plays(
        stage.start(project.command, CARDREF_ADDRESS=address, CARDREF_TOKEN="t", CARDREF_CA=ca), stage
    )


@pytest.mark.parametrize("trusted", ["another authority", "the system's roots", "another host"])
def test_a_referee_that_cannot_prove_itself_gets_no_token(
    project: Project, stage: Stage, tmp_path: Path, trusted: str
) -> None:
    credentials, ca = certify(tmp_path / "tls")
    host = "127.0.0.2" if trusted == "another host" else "127.0.0.1"
    if trusted != "another host":
        ca = certify(tmp_path / "other")[1] if trusted == "another authority" else ""
    address = f"tls://{host}:{stage.listen(f'{host}:0', credentials)}"
    bot = stage.start(project.command, CARDREF_ADDRESS=address, CARDREF_TOKEN="t", CARDREF_CA=ca)
    wait_for(lambda: "trying again" in bot.stderr)
    assert any(word in bot.stderr.lower() for word in ("cert", "ssl", "signature"))
    assert stage.streams.empty()


def test_a_sandbox_without_network_or_writable_files_and_with_little_memory(
    project: Project, stage: Stage, socket: Path
) -> None:
    require("the sandbox test", "bwrap", "prlimit")
    stage.listen(f"unix:{socket}")
    sandbox = ["bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"]
    command = ["prlimit", f"--data={512 * 2**20}", *sandbox, *project.command]
    assert_plays(stage.start(command, CARDREF_ADDRESS=f"unix:{socket}", CARDREF_TOKEN="t"), stage)
