package cardref

import (
	"errors"
	"fmt"
	"runtime/debug"

	pb "cardref/v1"
)

// seats holds the seats of one stream and makes every call into the author's code.
// No failure of that code gets out.
type seats map[seatKey]*seat

type seatKey struct {
	match  string
	number uint32
}

type seat struct {
	player Player
	// Why the player could not be made.
	broken        error
	unoBacklog    []*pb.UnoEvent
	heartsBacklog []*pb.UnoHeartsEvent
}

func (all seats) start(start *pb.MatchStart, newPlayer func(*pb.MatchStart) Player) {
	s := &seat{}
	s.broken = guarded(func() { s.player = newPlayer(start) })
	all[seatKey{start.MatchId, start.Seat}] = s
}

func (all seats) backlog(backlog *pb.Backlog) {
	if s := all[seatKey{backlog.MatchId, backlog.Seat}]; s != nil {
		s.unoBacklog = append(s.unoBacklog, backlog.GetUno().GetEvents()...)
		s.heartsBacklog = append(s.heartsBacklog, backlog.GetUnoHearts().GetEvents()...)
	}
}

func (all seats) answer(turn *pb.Turn) *pb.Answer {
	answer := &pb.Answer{TurnId: turn.Id}
	if index, err := all.choose(turn); err != nil {
		stderr.Printf("match %s, seat %d: %v", turn.MatchId, turn.Seat, err)
		answer.Error = err.Error()
	} else {
		answer.Index = uint32(index)
	}
	return answer
}

func (all seats) end(end *pb.MatchEnd) {
	key := seatKey{end.MatchId, end.Seat}
	s := all[key]
	if s == nil {
		return
	}
	delete(all, key)
	switch game := end.Game.(type) {
	case *pb.MatchEnd_Uno:
		prepend(&s.unoBacklog, &game.Uno.Events)
	case *pb.MatchEnd_UnoHearts:
		prepend(&s.heartsBacklog, &game.UnoHearts.Events)
	}
	if ender, ok := s.player.(Ender); ok {
		// A panic has been printed, and there is no turn left to fail.
		_ = guarded(func() { ender.End(end) })
	}
}

func (all seats) choose(turn *pb.Turn) (int, error) {
	s := all[seatKey{turn.MatchId, turn.Seat}]
	if s == nil {
		return 0, errors.New("a turn came before its match's start: tell the organiser")
	}
	var legal int
	switch game := turn.Game.(type) {
	case *pb.Turn_Uno:
		prepend(&s.unoBacklog, &game.Uno.Events)
		legal = len(game.Uno.Legal)
	case *pb.Turn_UnoHearts:
		prepend(&s.heartsBacklog, &game.UnoHearts.Events)
		legal = len(game.UnoHearts.Legal)
	default:
		return 0, errors.New("the turn is of a game that this client does not know: update it")
	}
	if s.broken != nil {
		return 0, s.broken
	}

	var index int
	var err error
	if panicked := guarded(func() { index, err = s.player.Choose(turn) }); panicked != nil {
		return 0, panicked
	}
	if err != nil {
		return 0, fmt.Errorf("choose failed: %w", err)
	}
	if index < 0 || index >= legal {
		return 0, fmt.Errorf("choose returned %d: return an index under %d, the number of legal actions", index, legal)
	}
	return index, nil
}

func prepend[T any](backlog, events *[]T) {
	if len(*backlog) > 0 {
		*events, *backlog = append(*backlog, *events...), nil
	}
}

func guarded(call func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
			stderr.Printf("%v\n%s", err, debug.Stack())
		}
	}()
	call()
	return nil
}
