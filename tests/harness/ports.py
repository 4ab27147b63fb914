"""Clients of a miner's TCP ports, on loopback."""

import contextlib
import http.client
import json
import random
import socket
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


def _try_bind(probe: socket.socket, port: int) -> bool:
    try:
        probe.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True


def _own_ports() -> Iterator[int]:
    """From below the kernel's ephemeral range. A process owns a block by holding its first port for UDP."""
    blocks = [range(first, first + 100) for first in range(20000, 32000, 100)]
    with contextlib.ExitStack() as claims:
        for block in random.sample(blocks, len(blocks)):
            if _try_bind(claims.enter_context(socket.socket(type=socket.SOCK_DGRAM)), block[0]):
                yield from block


_ports = _own_ports()
_ports_lock = threading.Lock()


def free_port() -> int:
    """One that no other test will be given, even while nothing listens on it."""
    with _ports_lock, socket.socket() as probe:
        return next(port for port in _ports if _try_bind(probe, port))


def connect(port: int) -> socket.socket:
    return socket.create_connection(("127.0.0.1", port), timeout=30)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def read_to_end(client: socket.socket) -> bytes:
    received = b""
    with contextlib.suppress(ConnectionError):
        while part := client.recv(65536):
            received += part
    return received


def exchange(port: int, request: bytes) -> bytes:
    """All that comes back before the miner hangs up."""
    with connect(port) as client:
        with contextlib.suppress(ConnectionError):
            client.sendall(request)
        return read_to_end(client)


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    text: str

    def json(self) -> Any:
        assert (self.status, self.headers["Content-Type"]) == (200, "application/json")
        return json.loads(self.text)


def fetch(port: int, path: str, method: str = "GET", host: str = "127.0.0.1") -> Response:
    with contextlib.closing(http.client.HTTPConnection(host, port, timeout=30)) as client:
        client.request(method, path)
        response = client.getresponse()
        return Response(response.status, response.headers, response.read().decode())


def metrics(port: int) -> dict[str, float]:
    """By name and labels, as they are written."""
    lines = [line for line in fetch(port, "/metrics").text.splitlines() if not line.startswith("#")]
    return {series: float(value) for series, value in (line.rsplit(" ", 1) for line in lines)}
