"""The bots that ship with cardref. They use the public library alone."""
