"""`cardref entrant`."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from typing import Annotated, Any

import typer

from cardref.v1 import tournament_pb2 as pb
from cardref_server.cli import options
from cardref_server.cli.organiser import call_as_entrant
from cardref_server.cli.records import result_line
from cardref_server.names import printable
from cardref_server.rpc.listening import DEFAULT_ADDRESS
from cardref_server.rpc.tournament_messages import summary_from
from cardref_server.store.matches import MatchSummary

app = typer.Typer(
    help="Fetch your own bot's records from a `cardref serve`, with CARDREF_TOKEN.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The tournament's name.")]
_PAGE = 200


@app.command()
def matches(
    name: Name,
    faults: Annotated[bool, typer.Option("--faults", help="Only those with a fault or a forfeit.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="List the newest N.")] = 100,
    address: options.Address = DEFAULT_ADDRESS,
    ca: options.Ca = None,
    as_json: options.Json = False,
) -> None:
    """List your bot's matches, each with its faults."""
    found: list[tuple[MatchSummary, Any]] = []
    token = ""
    while len(found) < limit:
        asked = {"faults_only": faults, "page_size": min(limit - len(found), _PAGE), "page_token": token}
        page = call_as_entrant(address, ca, "ListOwnMatches", tournament=name, **asked)
        found += [(summary_from(pb.Tournament(), own.match), own.incidents) for own in page.matches]
        if not (token := page.next_page_token):
            break
    if as_json:
        rows = [
            {
                "id": match.id,
                "ended_ms": match.ended_ms,
                "voided": match.voided,
                "played": match.result.played,
                "seats": [asdict(seat) for seat in match.result.seats],
                "incidents": [{"move": i.move, "kind": i.kind, "detail": i.detail} for i in incidents],
            }
            for match, incidents in found
        ]
        print(json.dumps({"matches": rows}))
        return
    for match, incidents in found:
        print(f"{printable(match.id):<14} {'void: ' * match.voided}{result_line(match.result)}")
        for each in incidents:
            print(printable(f"  move {each.move}: {each.kind}" + (f": {each.detail}" if each.detail else "")))
    if token or not found:
        print("There are more: raise --limit." if token else "There are no such matches.", file=sys.stderr)


@app.command()
def output(name: Name, address: options.Address = DEFAULT_ADDRESS, ca: options.Ca = None) -> None:
    """Show the end of what your bot and its build printed, and why it was excluded if it was."""
    printed = call_as_entrant(address, ca, "GetOwnOutput", tournament=name).output
    sys.stdout.write(printable(printed.decode(errors="replace"), keep="\n\t"))
    if not printed:
        print(
            "Nothing is stored: the referee keeps the output only of bots that it launches.", file=sys.stderr
        )


@app.command()
def export(
    match: Annotated[str, typer.Argument(metavar="MATCH", help="The match's id.")],
    address: options.Address = DEFAULT_ADDRESS,
    ca: options.Ca = None,
) -> None:
    """Print one of your bot's matches, as a file that `cardref replay` reads."""
    print(call_as_entrant(address, ca, "GetOwnReplay", match_id=match).file, end="")
