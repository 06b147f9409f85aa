// Package cardref connects a bot to a cardref referee: fill in a [Bot] and call [Run].
//
// The client holds no rules. Each turn lists the legal actions, and the bot picks one.
package cardref

import (
	"log"
	"os"
	"runtime"

	pb "cardref/v1"
)

// A Bot says what it plays, and makes a Player for each seat in each match.
type Bot struct {
	// Each version is rated on its own.
	Version string
	// The games that it plays. Empty means "uno" and "uno-hearts".
	Games []string
	// The additions to the games that it understands. It gets no seat where another is on.
	Features []string
	// How many matches it takes at once. 0 means 1,024, which is the most.
	Capacity uint32
	// NewPlayer takes a seat. The start has the game's options and a seed for the bot's own randomness.
	NewPlayer func(*pb.MatchStart) Player
}

// A Player holds one seat in one match. All are called on the goroutine that called [Run].
type Player interface {
	// Choose returns the chosen action's place in the turn's legal actions, from 0.
	// An error, a panic or an index out of range is a fault, and play goes on.
	Choose(*pb.Turn) (int, error)
}

// An Ender is a [Player] that also hears the last events and the result.
type Ender interface {
	End(*pb.MatchEnd)
}

// A turn is a few kilobytes of garbage, and Go collects whenever the heap has doubled. So in a small heap the
// collector would run all the time. These bytes make it larger, and take no memory, since none is touched.
var heapFloor = make([]byte, 32<<20)

var stderr = log.New(os.Stderr, "cardref: ", 0)

// Run plays until the referee has nothing more to play, and then exits the process.
//
// It finds the referee in CARDREF_ADDRESS, CARDREF_TOKEN and CARDREF_CA, and connects again when the
// stream breaks. The first SIGINT or SIGTERM lets the running matches finish, and the second exits.
func Run(bot Bot) {
	if len(bot.Games) == 0 {
		bot.Games = []string{"uno", "uno-hearts"}
	}
	if bot.Capacity == 0 {
		bot.Capacity = 1024
	}
	if err := play(bot); err != nil {
		stderr.Fatal(err)
	}
	runtime.KeepAlive(heapFloor)
	os.Exit(0)
}
