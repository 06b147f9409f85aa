"""Runs a `Bot` against a referee: `python -m cardref.client BOT`, which the `cardref` command starts."""
