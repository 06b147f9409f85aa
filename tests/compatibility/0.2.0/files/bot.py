"""A bot for UNO and UNO Hearts. It gives each legal action a score and takes the best."""

from typing import Any

from cardref import Bot, Event, Match, Turn, uno, uno_hearts


class Player(Bot):
    """One seat in one match. `match` has the options, and any randomness should come from `turn.rng`."""

    # The house rules of UNO that it understands. It gets no seat where another of these three is on.
    features = ("stacking", "seven_zero", "jump_in")

    def on_start(self, match: Match) -> None:
        self.in_force: uno.Color | None = None
        # For each seat, the colour on which it last had to draw. The view does not show this.
        self.lacks: dict[int, uno.Color | None] = {}

    def choose(self, turn: Turn[Any, Any]) -> Any:
        if turn.match.game == "uno":
            self.observe(turn.events)
            return max(turn.legal, key=lambda action: uno_score(action, turn.view, self.lacks))
        return max(turn.legal, key=lambda action: hearts_score(action, turn.view))

    def observe(self, events: tuple[Event, ...]) -> None:
        for event in events:
            if isinstance(event, uno.RoundStarted):
                self.in_force, self.lacks = None, {}
            elif isinstance(event, uno.Played):
                self.in_force = event.color
            elif isinstance(event, uno.Drew) and event.reason is uno.Reason.TURN:
                self.lacks[event.seat] = self.in_force
            elif isinstance(event, uno.Received):  # The seat has another hand now.
                self.lacks[event.seat] = None


def uno_score(action: uno.Action, view: uno.View, lacks: dict[int, uno.Color | None]) -> int:
    """Keep the wilds for last, stay in a long colour, and hit a neighbour who is nearly out.

    Ties go to the first action, which calls UNO, catches, and accepts a Wild Draw Four.
    """
    if action.seat is not None:  # A swap: take the smallest hand.
        return -view.hand_sizes[action.seat]
    held = [card.color for card in view.hand].count
    card = action.card
    if card is None:
        return held(action.color) if action.verb is uno.Verb.COLOR else 0
    neighbour = (view.seat + view.direction.step) % len(view.hand_sizes)

    score = 10 + 4 * held(action.color)
    if card.color:
        score += 100 + card.points // 2
    if lacks.get(neighbour) is action.color:
        score += 6
    hits = card.kind in (uno.Kind.SKIP, uno.Kind.DRAW_TWO) or (
        card.kind is uno.Kind.WILD_DRAW_FOUR and not held(view.color)
    )
    if hits and view.hand_sizes[neighbour] <= 2:
        score += 200
    return score


def hearts_score(action: uno_hearts.Action, view: uno_hearts.View) -> int:
    """Lead low, duck when possible, and drop the worst cards on other players' tricks."""
    card = action.card
    if card is None:
        return 0
    if action.verb is uno_hearts.Verb.GIVE:
        return danger(card)
    if view.led is None:
        return -danger(card)
    ducks = action.suit is not view.led or any(
        play.suit is view.led and strength(play.card) > strength(card) for play in view.trick
    )
    return 1000 + danger(card) if ducks else -danger(card)


def danger(card: uno_hearts.Card) -> int:
    """How much a card is likely to cost whoever holds it."""
    cost = card.number + 4 * card.points
    if card.suit is None:
        return cost + 12  # A wild makes the trick's taker draw.
    if card.suit is uno_hearts.Suit.YELLOW and card.number > 13:
        return cost + 15  # These can take Yellow 13.
    return cost


def strength(card: uno_hearts.Card) -> int:
    """A wild beats the natural card of the same number."""
    return 2 * card.number + (card.suit is None)
