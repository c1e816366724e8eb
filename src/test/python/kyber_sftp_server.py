"""Usage: kyber_sftp_server.py PORT DIRECTORY KNOWN_HOSTS PASSWORD

asyncssh's SFTP server, with only the four Kyber key exchanges. asyncssh has the hybrid's messages and kyber-py has the
KEM. Neither has these names, so the table below is ours. The server writes its line for known_hosts before it listens.
"""

import asyncio
import hashlib
import sys

import asyncssh
from asyncssh.crypto import ECDH, Curve25519DH
from asyncssh.kex import register_kex_alg
from asyncssh.kex_dh import _KexHybridECDH
from kyber_py.kyber import Kyber512, Kyber768, Kyber1024

METHODS = {
    "ecdh-nistp256-kyber-512r3-sha256-d00@openquantumsafe.org": (hashlib.sha256, Kyber512, ECDH, b"nistp256"),
    "ecdh-nistp384-kyber-768r3-sha384-d00@openquantumsafe.org": (hashlib.sha384, Kyber768, ECDH, b"nistp384"),
    "ecdh-nistp521-kyber-1024r3-sha512-d00@openquantumsafe.org": (hashlib.sha512, Kyber1024, ECDH, b"nistp521"),
    "x25519-kyber-512r3-sha256-d00@amazon.com": (hashlib.sha256, Kyber512, Curve25519DH),
}

port, directory, known_hosts, password = sys.argv[1:]


class Kem:
    """What asyncssh's server asks of a KEM."""

    def __init__(self, kyber):
        self.pubkey_bytes = 384 * kyber.k + 32
        self.encaps = kyber.encaps


class Login(asyncssh.SSHServer):
    def password_auth_supported(self):
        return True

    def validate_password(self, username, given):
        return given == password


async def serve():
    for name, (digest, kyber, *curve) in METHODS.items():
        register_kex_alg(name.encode(), _KexHybridECDH, digest, (Kem, kyber, *curve), False)
    key = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
    with open(known_hosts, "w", encoding="ascii") as file:
        file.write(f"[127.0.0.1]:{port} {key.export_public_key().decode()}")
    server = await asyncssh.listen(
        "127.0.0.1",
        int(port),
        server_factory=Login,
        server_host_keys=[key],
        kex_algs=list(METHODS),
        gss_host=None,
        sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=directory.encode()),
    )
    await server.wait_closed()


asyncio.run(serve())
