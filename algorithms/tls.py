"""TLS 1.3 handshakes between two OpenSSL endpoints that pass their bytes through memory."""

import contextlib
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from cryptography import x509
from cryptography.hazmat.bindings.openssl.binding import Binding
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, mldsa, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from OpenSSL import SSL

from pqcinblock.plugin import SchemeError

HOST = "node.example"
MOST_FLIGHT_BYTES = 1 << 17
GROUPS = {
    "X25519": "x25519",
    "ML-KEM-512": "MLKEM512",
    "ML-KEM-768": "MLKEM768",
    "ML-KEM-1024": "MLKEM1024",
    "X25519+ML-KEM-768": "X25519MLKEM768",
    "BIKE-L1": "bikel1",
    "sntrup761": "sntrup761",
}
"""Our name -> the name that OpenSSL, or oqs-provider, has for it."""


class Signature(NamedTuple):
    tls_name: str
    new_key: Callable[[], Any] | None = None
    digest: hashes.HashAlgorithm | None = None


SIGNATURES = {
    "P-256": Signature(
        "ecdsa_secp256r1_sha256", lambda: ec.generate_private_key(ec.SECP256R1()), hashes.SHA256()
    ),
    "RSA-2048": Signature(
        "rsa_pss_rsae_sha256", lambda: rsa.generate_private_key(65537, 2048), hashes.SHA256()
    ),
    "ML-DSA-44": Signature("mldsa44", mldsa.MLDSA44PrivateKey.generate),
    "ML-DSA-65": Signature("mldsa65", mldsa.MLDSA65PrivateKey.generate),
    "ML-DSA-87": Signature("mldsa87", mldsa.MLDSA87PrivateKey.generate),
    "Falcon-512": Signature("falcon512"),
    "SLH-DSA-SHA2-128s": Signature("slhdsa_sha2_128s"),
    "MAYO-2": Signature("mayo2"),
}


class Handshake(NamedTuple):
    elapsed_ns: int
    flights_bytes: tuple[int, ...]
    """The client's hello, the server's answer, and the client's Finished."""


def version() -> str:
    return " ".join(SSL.OpenSSL_version(SSL.OPENSSL_VERSION).decode().split()[:2])


def _offer(context: SSL.Context, kind: str, name: str) -> bool:
    """pyOpenSSL has no method for either list, and the usual signatures leave ML-DSA out."""
    library: Any = Binding().lib
    is_known = getattr(library, f"SSL_CTX_set1_{kind}_list")(context._context, name.encode()) == 1
    library.ERR_clear_error()
    return bool(is_known)


def unavailable() -> dict[str, str]:
    """The groups and signatures that cannot be measured, each with the reason."""
    context, lacks = SSL.Context(SSL.TLS_METHOD), f"{version()} has no such TLS"
    reasons = {
        n: f"{lacks} group" for n, own in GROUPS.items() if not _offer(context, "curves", own)
    }
    for name, signature in SIGNATURES.items():
        if not _offer(context, "sigalgs", signature.tls_name):
            reasons[name] = f"{lacks} signature"
        elif not signature.new_key:
            reasons[name] = "the cryptography package makes no such certificate"
    return reasons


class Credentials:
    """A server's key and certificate, signed by a root of the same scheme that is never sent."""

    def __init__(self, name: str) -> None:
        self.signature = signature = SIGNATURES[name]
        assert signature.new_key is not None
        root_key, key, now = signature.new_key(), signature.new_key(), datetime.now(UTC)
        issuer, day = x509.Name.from_rfc4514_string("CN=root"), timedelta(days=1)

        def certificate(subject: x509.Name, holder: Any, extension: x509.ExtensionType) -> bytes:
            builder = x509.CertificateBuilder(
                issuer, subject, holder.public_key(), x509.random_serial_number()
            )
            builder = builder.not_valid_before(now - day).not_valid_after(now + day)
            signed = builder.add_extension(extension, False).sign(root_key, signature.digest)  # type: ignore[arg-type]
            return signed.public_bytes(Encoding.PEM)

        self.root_pem = certificate(issuer, root_key, x509.BasicConstraints(True, None))
        names = x509.SubjectAlternativeName([x509.DNSName(HOST)])
        self.server_pem = certificate(x509.Name.from_rfc4514_string(f"CN={HOST}"), key, names)
        self.server_pem += key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


class Endpoints:
    def __init__(self, group: str, credentials: Credentials) -> None:
        self._group = GROUPS[group]
        self._client, self._server = SSL.Context(SSL.TLS_METHOD), SSL.Context(SSL.TLS_METHOD)
        for context in (self._client, self._server):
            context.set_min_proto_version(SSL.TLS1_3_VERSION)
            context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
            context.set_options(SSL.OP_NO_TICKET)
            _offer(context, "curves", self._group)
            _offer(context, "sigalgs", credentials.signature.tls_name)
        with tempfile.TemporaryDirectory() as scratch:  # pyOpenSSL reads ML-DSA only from files.
            root, server = Path(scratch, "root.pem"), Path(scratch, "server.pem")
            root.write_bytes(credentials.root_pem)
            server.write_bytes(credentials.server_pem)
            self._client.load_verify_locations(root)
            self._server.use_certificate_chain_file(server)
            self._server.use_privatekey_file(server)
        self._client.set_verify(SSL.VERIFY_PEER)

    def handshake(self) -> Handshake:
        """The time is that of both ends' steps, with no network between them."""
        client, server = SSL.Connection(self._client), SSL.Connection(self._server)
        client.set_tlsext_host_name(HOST.encode())
        client.set_connect_state()
        server.set_accept_state()
        elapsed_ns, flights = 0, []
        for sender, receiver in ((client, server), (server, client), (client, server)):
            start_ns = time.perf_counter_ns()
            with contextlib.suppress(SSL.WantReadError):
                sender.do_handshake()
            elapsed_ns += time.perf_counter_ns() - start_ns
            flights.append(receiver.bio_write(sender.bio_read(MOST_FLIGHT_BYTES)))
        start_ns = time.perf_counter_ns()
        server.do_handshake()
        elapsed_ns += time.perf_counter_ns() - start_ns
        if (agreed := str(client.get_group_name())).casefold() != self._group.casefold():
            raise SchemeError(f"the endpoints agreed on {agreed}, not {self._group}")
        if len({end.export_keying_material(b"check", 32) for end in (client, server)}) > 1:
            raise SchemeError("the endpoints ended with different keys")
        return Handshake(elapsed_ns, tuple(flights))
