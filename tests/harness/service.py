"""A real `cardref serve`."""

ADMIN_TOKEN = "admin-token-for-the-tests-0123456789"


class Service:
    def __init__(self, cardref, *flags, port=0, env=None):
        self.cardref = cardref
        environment = {"CARDREF_ADMIN_TOKEN": ADMIN_TOKEN, **(env or {})}
        addresses = "--listen", f"127.0.0.1:{port}", "--web", "127.0.0.1:0", "--metrics", "127.0.0.1:0"
        self.running = cardref.start("serve", *addresses, *flags, env=environment)
        listening = self.running.wait_for_log("listening")
        self.address, self.web, self.metrics = listening["address"], listening["web"], listening["metrics"]
        self.port = int(self.address.rpartition(":")[2])
        self.admin_env = {"CARDREF_ADDRESS": self.address, "CARDREF_ADMIN_TOKEN": ADMIN_TOKEN}

    def add_bot(self, name):
        return self.cardref("bot", "add", name).stdout.strip()

    def bot_env(self, token):
        return {"CARDREF_ADDRESS": self.address, "CARDREF_TOKEN": token}
