/** UNO Hearts: lead low, duck when possible, and drop the worst cards on other players' tricks. */

import type { UnoHeartsAction, UnoHeartsCard, UnoHeartsView } from "cardref";
import { UnoHeartsSuit, UnoHeartsVerb } from "cardref";

const WILD = UnoHeartsSuit.UNSPECIFIED;

export function score({ verb, card, suit }: UnoHeartsAction, { trick }: UnoHeartsView): number {
  if (!card) return 0;
  if (verb === UnoHeartsVerb.GIVE) return danger(card);
  if (trick.length === 0) return -danger(card);
  const led = trick[0].suit;
  const ducks =
    suit !== led ||
    trick.some((play) => play.suit === led && play.card && strength(play.card) > strength(card));
  return ducks ? 1000 + danger(card) : -danger(card);
}

/** How much a card is likely to cost whoever holds it. */
function danger(card: UnoHeartsCard): number {
  const cost = card.number + 4 * card.points;
  // A wild makes the trick's taker draw.
  if (card.suit === WILD) return cost + 12;
  // These can take Yellow 13.
  if (card.suit === UnoHeartsSuit.YELLOW && card.number > 13) return cost + 15;
  return cost;
}

/** A wild beats the natural card of the same number. */
function strength(card: UnoHeartsCard): number {
  return 2 * card.number + (card.suit === WILD ? 1 : 0);
}
