"""The server's certificate and key."""

from __future__ import annotations

import ssl
from dataclasses import dataclass, field
from pathlib import Path

from cardref_server.errors import UsageError


@dataclass(frozen=True, slots=True)
class Identity:
    chain: bytes
    key: bytes = field(repr=False)
    authority: Path | None = None
    """The file that bots must be given, if the certificate is a private one."""


def read_identity(chain: Path, key: Path) -> Identity:
    try:
        # gRPC itself would only say that it cannot bind the port.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
        return Identity(chain.read_bytes(), key.read_bytes())
    except OSError as error:
        remedy = "give --tls a PEM certificate and --tls-key its unencrypted key, or use --tls auto"
        raise UsageError(f"cannot use {chain} with the key {key} ({error.strerror}): {remedy}") from None
