//! UNO Hearts: lead low, duck when possible, and drop the worst cards on other players' tricks.

use cardref::v1::{UnoHeartsAction, UnoHeartsCard, UnoHeartsSuit, UnoHeartsVerb, UnoHeartsView};

pub fn score(action: &UnoHeartsAction, view: &UnoHeartsView) -> i32 {
    let Some(card) = &action.card else { return 0 };
    if action.verb() == UnoHeartsVerb::Give {
        return danger(card);
    }
    let Some(lead) = view.trick.first() else {
        return -danger(card);
    };
    let mut rivals = view
        .trick
        .iter()
        .filter(|play| play.suit == lead.suit)
        .flat_map(|play| &play.card);
    let ducks = action.suit != lead.suit || rivals.any(|rival| strength(rival) > strength(card));
    if ducks {
        1000 + danger(card)
    } else {
        -danger(card)
    }
}

/// How much a card is likely to cost whoever holds it.
fn danger(card: &UnoHeartsCard) -> i32 {
    let extra = match card.suit() {
        // A wild makes the trick's taker draw.
        UnoHeartsSuit::Unspecified => 12,
        // These can take Yellow 13.
        UnoHeartsSuit::Yellow if card.number > 13 => 15,
        _ => 0,
    };
    (card.number + 4 * card.points + extra) as i32
}

/// A wild beats the natural card of the same number.
fn strength(card: &UnoHeartsCard) -> u32 {
    2 * card.number + u32::from(card.suit() == UnoHeartsSuit::Unspecified)
}
