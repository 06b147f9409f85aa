"""The Go client's own decoder against protobuf's library. The cases are in clients/go/codec_test.go."""

from tests.clients.projects import QUICK_BUILD, require, run
from tests.harness.cli import ROOT


def test_it_reads_what_the_library_reads():
    require("the Go client", "go")
    printed = run("sh", "-ec", f"{QUICK_BUILD}; go test -v -count=1 -vet=off .", cwd=ROOT / "clients" / "go")
    assert "--- PASS" in printed
