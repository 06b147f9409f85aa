"""What a seat can know of the cards that it does not see. Pure, like the rules."""
