"""A real `cardref tournament run` between the remote bot `guest` and a launched `random`."""

from tests.harness.cli import by_bot
from tests.harness.raw import RawBot


class Contest:
    def __init__(self, cardref, *, concurrency=1, matches=2, options="max_rounds = 1", clock="", top=""):
        self.cardref = cardref
        self.token = cardref("bot", "add", "guest").stdout.strip()
        lines = [
            f'name = "contest"\nseats = 2\nseed = "{"5" * 32}"',
            f"matches = {matches}\nconcurrency = {concurrency}",
            f"{top}\n[options]\n{options}\n[clock]\n{clock}",
            '[bots]\nguest = "remote"\nhouse = "random"',
        ]
        cardref.write("contest.toml", "\n".join(lines))
        self.running = cardref.start("tournament", "run", "contest.toml", "--listen", "127.0.0.1:0", "--json")
        self.address = self.running.wait_for_log("listening")["address"]
        self.port = int(self.address.rpartition(":")[2])

    def raw(self, address=None, **fields):
        return RawBot(address or self.address, self.token, **fields)

    def connect(self, bot, address=None):
        settings = {"CARDREF_ADDRESS": address or self.address, "CARDREF_TOKEN": self.token}
        return self.cardref.start("connect", bot, env=settings)

    def guest(self):
        """Waits for the end, checks that the other bot came to no harm, and returns the guest's totals."""
        report = self.running.json()
        house = by_bot(report)["house"]
        assert (house["matches"], house["faults"], house["forfeits"]) == (report["matches"], 0, 0)
        self.cardref("verify")
        rows = [row for row in report["standings"] if row["bot"] == "guest"]
        return {key: sum(row[key] for row in rows) for key in ("matches", "faults", "forfeits")}
