"""A real Litecoin node on regtest, on loopback."""

import base64
import contextlib
import http.client
import json
import subprocess
from pathlib import Path
from typing import Any

from harness.miner import wait_for
from harness.ports import free_port
from harness.rpc import RpcError

ISOLATED = ["-regtest", "-dnsseed=0", "-dns=0", "-discover=0", "-listenonion=0", "-upnp=0"]


class Litecoind:
    """It listens for peers and calls none, unless it is given a `peer`."""

    def __init__(self, folder: Path, *flags: str, peer: "Litecoind | None" = None) -> None:
        folder.mkdir()
        self.rpc_port, self.peer_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.rpc_port}"
        self.cookie = folder / "regtest/.cookie"
        network = (
            ["-listen=0", f"-connect=127.0.0.1:{peer.peer_port}", "-disablewallet"]
            if peer
            else [
                "-listen=1",
                "-connect=0",
                f"-bind=127.0.0.1:{self.peer_port}",
                "-keypool=5",
                "-fallbackfee=0.001",
            ]
        )
        rpc = [f"-rpcport={self.rpc_port}", "-rpcbind=127.0.0.1", "-rpcallowip=127.0.0.1", "-rpcthreads=16"]
        self._command = ["litecoind", f"-datadir={folder}", *ISOLATED, *network, *rpc, *flags]

    def __enter__(self) -> "Litecoind":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def start(self) -> None:
        def answers() -> bool:
            assert self._process.poll() is None, "litecoind has ended"
            with contextlib.suppress(OSError, RpcError, ValueError):
                return self.call("getblockcount") >= 0
            return False

        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(answers, 60)

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait(60)

    def call(self, method: str, *params: Any) -> Any:
        login = {"Authorization": "Basic " + base64.b64encode(self.cookie.read_bytes()).decode()}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.rpc_port)) as connection:
            connection.request("POST", "/", json.dumps({"id": 1, "method": method, "params": params}), login)
            reply = json.load(connection.getresponse())
        if reply["error"]:
            raise RpcError(**reply["error"])
        return reply["result"]

    def block_at(self, height: int) -> dict:
        return self.call("getblock", self.call("getblockhash", height), 2)
