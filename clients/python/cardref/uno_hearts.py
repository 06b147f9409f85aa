"""UNO Hearts: its public names."""

from cardref.games.uno_hearts import *  # noqa: F403
