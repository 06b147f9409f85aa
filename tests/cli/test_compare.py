"""`cardref compare`, with real processes."""

import json

SHORT = "--game", "uno-hearts", "--option", "max_rounds=2", "--seed", "s", "--move-time", 60


def test_a_stronger_bot_passes_and_the_interval_is_shown(cardref):
    done = cardref("compare", "greedy", "random", *SHORT, "--json")
    found = json.loads(done.stdout)
    assert (found["verdict"], found["new"], found["old"]) == ("stronger", "greedy", "random")
    assert 0 < found["difference_low"] < found["difference"] <= found["difference_high"]
    assert done.stderr.splitlines()[-1].split()[0] == str(found["deals"])


def test_a_weaker_bot_fails_at_a_larger_table(cardref):
    done = cardref("compare", "random", "greedy", *SHORT, "--seats", 3, status=1)
    assert done.stdout.startswith("random is weaker than greedy.")


def test_twins_are_level_unless_the_cap_comes_first(cardref):
    twins = "compare", "random", "random", *SHORT
    assert cardref.json(*twins, "--margin", 150).items() >= {"verdict": "level", "difference": 0}.items()
    assert (
        cardref.json(*twins, "--matches", 4, status=3).items() >= {"verdict": "undecided", "deals": 2}.items()
    )


def test_an_old_bot_that_keeps_crashing_does_not_make_the_new_one_stronger(cardref):
    cardref.write(
        "crash.py",
        """
        import os, cardref

        class Crash(cardref.Bot):
            def choose(self, turn):
                os._exit(1)
        """,
    )
    done = cardref("compare", "random", "crash.py", *SHORT, status=1)
    assert done.stdout == ""
    assert "there is no verdict, as bot crash was withdrawn" in done.stderr
