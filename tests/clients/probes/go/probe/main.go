// A bot that does what the match id says. See tests/clients/test_stream.py.
package main

import (
	"errors"
	"fmt"
	"strings"

	"cardref"
	pb "cardref/v1"
)

type probe struct{ next int }

func newProbe(start *pb.MatchStart) cardref.Player {
	if start.MatchId == "no-player" {
		panic("no luck")
	}
	return &probe{next: int(start.Seed)}
}

func (p *probe) Choose(turn *pb.Turn) (int, error) {
	switch turn.MatchId {
	case "error":
		return 0, errors.New("no luck" + strings.Repeat("é", 1_000_000))
	case "crash":
		panic("no luck")
	case "hang":
		for {
		}
	case "events":
		report(turn.GetUno().GetEvents(), turn.GetUnoHearts().GetEvents())
	}
	p.next++
	return p.next - 1, nil
}

func (p *probe) End(end *pb.MatchEnd) {
	if end.MatchId == "crash" {
		panic("no luck")
	}
	report(end.GetUno().GetEvents(), end.GetUnoHearts().GetEvents())
}

func report(uno []*pb.UnoEvent, hearts []*pb.UnoHeartsEvent) {
	rounds := "rounds"
	for _, event := range uno {
		rounds += fmt.Sprint(" ", event.GetRoundStarted().GetRound())
	}
	for _, event := range hearts {
		rounds += fmt.Sprint(" ", event.GetRoundStarted().GetRound())
	}
	fmt.Println(rounds)
}

func main() {
	cardref.Run(cardref.Bot{Version: "probe", NewPlayer: newProbe})
}
