package bot;

import cardref.v1.UnoHeartsAction;
import cardref.v1.UnoHeartsCard;
import cardref.v1.UnoHeartsSuit;
import cardref.v1.UnoHeartsVerb;
import cardref.v1.UnoHeartsView;

/** UNO Hearts: lead low, duck when possible, and drop the worst cards on other players' tricks. */
final class Hearts {
  private static final UnoHeartsSuit WILD = UnoHeartsSuit.UNO_HEARTS_SUIT_UNSPECIFIED;

  private Hearts() {}

  static int score(UnoHeartsAction action, UnoHeartsView view) {
    if (!action.hasCard()) {
      return 0;
    }
    UnoHeartsCard card = action.getCard();
    if (action.getVerb() == UnoHeartsVerb.UNO_HEARTS_VERB_GIVE) {
      return danger(card);
    }
    if (view.getTrickCount() == 0) {
      return -danger(card);
    }
    UnoHeartsSuit led = view.getTrick(0).getSuit();
    boolean ducks =
        action.getSuit() != led
            || view.getTrickList().stream()
                .anyMatch(
                    play -> play.getSuit() == led && strength(play.getCard()) > strength(card));
    return ducks ? 1000 + danger(card) : -danger(card);
  }

  /** How much a card is likely to cost whoever holds it. */
  private static int danger(UnoHeartsCard card) {
    int cost = card.getNumber() + 4 * card.getPoints();
    if (card.getSuit() == WILD) {
      return cost + 12; // A wild makes the trick's taker draw.
    }
    if (card.getSuit() == UnoHeartsSuit.UNO_HEARTS_SUIT_YELLOW && card.getNumber() > 13) {
      return cost + 15; // These can take Yellow 13.
    }
    return cost;
  }

  /** A wild beats the natural card of the same number. */
  private static int strength(UnoHeartsCard card) {
    return 2 * card.getNumber() + (card.getSuit() == WILD ? 1 : 0);
  }
}
