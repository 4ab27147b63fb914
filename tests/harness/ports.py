"""Clients of a miner's TCP ports, on loopback."""

import contextlib
import http.client
import json
import socket
from dataclasses import dataclass
from typing import Any


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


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
