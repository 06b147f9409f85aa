import cardref


class Chance(cardref.Bot):
    features = ("stacking", "seven_zero", "jump_in")

    def choose(self, turn):
        return turn.rng.choice(turn.legal[:2])
