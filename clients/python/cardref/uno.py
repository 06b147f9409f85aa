"""Classic UNO: its public names."""

from cardref.games.uno import *  # noqa: F403
