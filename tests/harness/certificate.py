"""A certificate for a server on loopback."""

import base64
import hashlib
import ssl
import subprocess
from pathlib import Path


def openssl(*arguments: object) -> bytes:
    return subprocess.run(["openssl", *map(str, arguments)], check=True, capture_output=True).stdout


class Certificate:
    def __init__(self, folder: Path, name: str, valid_for: str = "IP:127.0.0.1") -> None:
        self.path, key = folder / f"{name}.pem", folder / f"{name}.key"
        openssl(
            *("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", 2),
            *(
                "-subj",
                f"/CN={name}",
                "-addext",
                f"subjectAltName={valid_for}",
                "-keyout",
                key,
                "-out",
                self.path,
            ),
        )
        public_key = openssl("pkey", "-in", key, "-pubout", "-outform", "der")
        self.pin = "sha256//" + base64.b64encode(hashlib.sha256(public_key).digest()).decode()
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(self.path, key)
        self.context.set_alpn_protocols(["h2"])
