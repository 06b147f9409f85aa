"""Raises in its first decision of the process, and then plays well."""

import cardref

raised = []


class Clumsy(cardref.Bot):
    def choose(self, turn):
        if not raised:
            raised.append(True)
            return {}["no such key"]
        return turn.legal[0]
