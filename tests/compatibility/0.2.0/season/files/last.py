import cardref


class Last(cardref.Bot):
    features = ("stacking", "seven_zero", "jump_in")

    def choose(self, turn):
        return turn.legal[-1] if turn.rng.random() < 0.1 else turn.legal[0]
