import os

import cardref


class Styled(cardref.Bot):
    def choose(self, turn):
        return turn.legal[{"first": 0, "last": -1}[os.environ["STYLE"]]]
