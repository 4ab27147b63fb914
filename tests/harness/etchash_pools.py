"""Etchash pools with habits that make their dialect hard to find."""

import contextlib
import json
import re
import socket
import threading
from typing import Any

from harness.dag_pools import DagPool

ADDRESS = "0x" + "ab" * 20


class YesPool(DagPool):
    """It lets anyone subscribe and authorize, and has jobs only under eth-proxy."""

    def __init__(self, **settings: Any) -> None:
        super().__init__("eth_proxy", **settings)

    def _answer(self, request: dict) -> None:
        if not request["method"].startswith("mining."):
            return super()._answer(request)
        self.requests.append(request)
        result = self._subscription() if request["method"] == "mining.subscribe" else True
        self.send(id=request["id"], result=result, error=None)


class OpenEtcPool(DagPool):
    """Serves many connections at once, and hangs up after every error.

    The real one bans an address at its fifth unknown method, whatever came between. This one lists them.
    """

    def __init__(self, **settings: Any) -> None:
        self.unknown_methods: list[str] = []
        self.logins: list[str] = []  # the accepted ones
        # Each of these counts down.
        self.connections_to_close = 0
        self.logins_to_refuse = 0
        self.jobs_to_withhold = 0
        self._clients: list[socket.socket] = []
        super().__init__("eth_proxy", **settings)

    def hang_up(self) -> None:
        with self._lock:
            while self._clients:
                with contextlib.suppress(OSError):
                    self._clients.pop().shutdown(socket.SHUT_RDWR)

    def _converse(self, client: socket.socket) -> None:
        if self.connections_to_close:
            self.connections_to_close -= 1
            return client.close()
        self._clients.append(client)
        threading.Thread(target=self._listen_to, args=[client], daemon=True).start()

    def _listen_to(self, client: socket.socket) -> None:
        with contextlib.suppress(OSError), client, client.makefile("rb") as lines:
            for line in lines:
                if not line.endswith(b"\n"):
                    return
                request = json.loads(line)
                with self._lock:
                    self._client = client
                    if error := self._error_for(request):
                        return self.send(id=request["id"], jsonrpc="2.0", result=None, error=error)
                    self._receive(request)

    def _error_for(self, request: dict) -> dict | None:
        method = request["method"]
        if method not in ("eth_submitLogin", "eth_getWork", "eth_submitWork", "eth_submitHashrate"):
            self.unknown_methods.append(method)
            return {"code": -3, "message": "Method not found"}
        if method == "eth_submitLogin":
            if self.logins_to_refuse or not re.fullmatch("0x[0-9a-fA-F]{40}", request["params"][0]):
                self.logins_to_refuse = max(self.logins_to_refuse - 1, 0)
                return {"code": -1, "message": "Invalid login"}
            self.logins.append(request["params"][0])
        if method == "eth_getWork" and self.jobs_to_withhold:
            self.jobs_to_withhold -= 1
            return {"code": 0, "message": "Work not ready"}
        return None
