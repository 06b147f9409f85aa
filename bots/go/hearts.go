// UNO Hearts: lead low, duck when possible, and drop the worst cards on other players' tricks.

package main

import (
	"slices"

	pb "cardref/v1"
)

const wild = pb.UnoHeartsSuit_UNO_HEARTS_SUIT_UNSPECIFIED

func heartsScore(action *pb.UnoHeartsAction, view *pb.UnoHeartsView) int {
	card := action.Card
	switch {
	case card == nil:
		return 0
	case action.Verb == pb.UnoHeartsVerb_UNO_HEARTS_VERB_GIVE:
		return danger(card)
	case len(view.Trick) == 0:
		return -danger(card)
	}
	led := view.Trick[0].Suit
	beats := func(rival *pb.UnoHeartsPlayed) bool {
		return rival.Suit == led && strength(rival.Card) > strength(card)
	}
	if action.Suit != led || slices.ContainsFunc(view.Trick, beats) {
		return 1000 + danger(card)
	}
	return -danger(card)
}

// danger is how much a card is likely to cost whoever holds it.
func danger(card *pb.UnoHeartsCard) int {
	cost := int(card.Number + 4*card.Points)
	if card.Suit == wild {
		return cost + 12 // A wild makes the trick's taker draw.
	}
	if card.Suit == pb.UnoHeartsSuit_UNO_HEARTS_SUIT_YELLOW && card.Number > 13 {
		return cost + 15 // These can take Yellow 13.
	}
	return cost
}

// A wild beats the natural card of the same number.
func strength(card *pb.UnoHeartsCard) uint32 {
	if card.Suit == wild {
		return 2*card.Number + 1
	}
	return 2 * card.Number
}
