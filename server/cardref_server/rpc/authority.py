"""A private certificate authority for a local network.

The authority is made once, so bots keep the file that they were given. The server's own certificate is
made at each start, for the names and addresses that the machine has then.
"""

from __future__ import annotations

import ipaddress
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from cardref_server.errors import CardrefError
from cardref_server.rpc.tls import Identity

_PEM = serialization.Encoding.PEM
_AUTHORITY = x509.Name.from_rfc4514_string("CN=cardref local authority")
_SERVER = x509.Name.from_rfc4514_string("CN=cardref referee")


def local_identity(folder: Path, host: str) -> Identity:
    certificate_file, key_file = folder / "cardref-ca.pem", folder / "cardref-ca.key"
    try:
        if not (certificate_file.exists() and key_file.exists()):
            _make_authority(certificate_file, key_file)
        signer = serialization.load_pem_private_key(key_file.read_bytes(), None)
    except (OSError, ValueError) as error:
        remedy = "make the folder writable, or remove the file to start afresh"
        raise CardrefError(f"cannot keep a certificate authority in {key_file} ({error}): {remedy}") from None
    assert isinstance(signer, ec.EllipticCurvePrivateKey)
    key = ec.generate_private_key(ec.SECP256R1())
    certificate = (
        _certificate(_SERVER, key, signer, days=397)
        .add_extension(x509.SubjectAlternativeName(_own_names(host)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(signer, hashes.SHA256())
    )
    return Identity(certificate.public_bytes(_PEM), _key_bytes(key), certificate_file)


def _make_authority(certificate_file: Path, key_file: Path) -> None:
    key = ec.generate_private_key(ec.SECP256R1())
    may_sign_certificates = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
    certificate = (
        _certificate(_AUTHORITY, key, key, days=3650)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(may_sign_certificates, critical=True)
        .sign(key, hashes.SHA256())
    )
    key_file.touch(mode=0o600)
    key_file.write_bytes(_key_bytes(key))
    certificate_file.write_bytes(certificate.public_bytes(_PEM))


def _certificate(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, signer: ec.EllipticCurvePrivateKey, days: int
) -> x509.CertificateBuilder:
    start = datetime.now(UTC) - timedelta(days=1)  # Laptops' clocks differ.
    return (
        x509.CertificateBuilder(
            _AUTHORITY, subject, key.public_key(), x509.random_serial_number(), start, start + timedelta(days)
        )
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False
        )
    )


def _key_bytes(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def _own_names(host: str) -> list[x509.GeneralName]:
    machine = socket.gethostname()
    names = {"localhost", "127.0.0.1", "::1", host, machine, machine.partition(".")[0] + ".local"}
    for interface in psutil.net_if_addrs().values():
        names.update(
            a.address.partition("%")[0] for a in interface if a.family in (socket.AF_INET, socket.AF_INET6)
        )
    return [_general_name(name) for name in sorted(names) if name.isascii()]


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)
