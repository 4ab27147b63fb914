"""A stratum pool on loopback, which does what a test tells it and keeps what it hears."""

import contextlib
import hashlib
import json
import socket
import ssl
import threading
import time
from dataclasses import dataclass
from typing import Any

from harness.miner import wait_for


def sha256d(data: bytes) -> bytes:
    return hashlib.sha256(hashlib.sha256(data).digest()).digest()


def difficulty_for(hashes_per_share: float) -> float:
    return hashes_per_share * 0xFFFF / 2**48


def meets(digest: bytes, difficulty: float) -> bool:
    return int.from_bytes(digest, "little") <= 0xFFFF * 2**208 / difficulty


@dataclass
class Job:
    id: str
    params: list
    extranonce1: str
    extranonce2_size: int
    difficulty: float
    sent_at: float

    def header(self, extranonce2: str, ntime: str, nonce: str) -> bytes:
        _, previous, start, end, branch, version, bits, _, _ = self.params
        root = sha256d(bytes.fromhex(start + self.extranonce1 + extranonce2 + end))
        for sibling in branch:
            root = sha256d(root + bytes.fromhex(sibling))

        def swapped(words: str) -> bytes:
            return b"".join(bytes.fromhex(words[i : i + 8])[::-1] for i in range(0, len(words), 8))

        return swapped(version + previous) + root + swapped(ntime + bits + nonce)


@dataclass
class Share:
    job: Job
    header: bytes
    at: float


class Pool:
    """Serves one connection at a time. It judges sha256d shares; other algorithms need `check_hash` off."""

    algorithm = "sha256d"

    def __init__(
        self, host: str = "127.0.0.1", port: int = 0, tls: ssl.SSLContext | None = None, **settings: Any
    ) -> None:
        self.difficulty = difficulty_for(500)
        self.extranonce1 = "c0ffee01"
        self.extranonce2_size = 4
        self.version, self.bits, self.time = "20000000", "1703a30c", "6b2e4bbb"
        self.check_hash = True
        self.answer_login = True
        self.accept_login = True
        self.answer_shares = True
        self.accept_shares = True
        self.after_job = lambda: None  # of a login
        self.refusal = lambda request: f"no such login: {request['params']}"
        self.rewrite = lambda message: message  # each one that it sends
        self.last_words: dict[str, bytes] = {}  # by method: sent in place of the answer, before hanging up
        assert settings.keys() <= vars(self).keys()
        vars(self).update(settings)

        self.connections = 0
        self.requests: list[dict] = []
        self.shares: list[Share] = []
        self.faults: list[str] = []
        self._jobs: dict[str, Job] = {}
        self._headers: set[bytes] = set()
        self._tls = tls
        self._client: socket.socket | None = None
        self._lock = threading.RLock()
        self._listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
        self.port = self._listener.getsockname()[1]
        self.url = f"stratum+{'ssl' if tls else 'tcp'}://{f'[{host}]' if ':' in host else host}:{self.port}"
        threading.Thread(target=self._serve, daemon=True).start()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        assert not self.faults

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.hang_up()

    def notice_dead_clients(self) -> None:
        """A rig that loses power closes no connection, and the next would wait behind it."""
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in [
            (socket.TCP_KEEPIDLE, 2),
            (socket.TCP_KEEPINTVL, 2),
            (socket.TCP_USER_TIMEOUT, 20_000),
        ]:
            self._listener.setsockopt(socket.IPPROTO_TCP, option, value)

    def hang_up(self) -> None:
        with contextlib.suppress(OSError, AttributeError):
            self._client.shutdown(socket.SHUT_RDWR)

    def send_bytes(self, data: bytes) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._client.sendall(data)

    def send(self, **message: Any) -> None:
        self.send_bytes(json.dumps(self.rewrite(message)).encode() + b"\n")

    def call(self, method: str, *params: Any) -> None:
        self.send(id=None, method=method, params=params)

    def notify(self, clean: bool = False, work: int = 0) -> Job:
        """Sends the difficulty, and a job with a new id. Jobs with the same `work` differ in nothing else."""
        with self._lock:
            name = f"job {len(self._jobs)}"
            branch = [sha256d(b"sibling").hex()]
            params = [
                name,
                sha256d(b"%d" % work).hex(),
                "01000000",
                "ffff",
                branch,
                self.version,
                self.bits,
                self.time,
                clean,
            ]
            job = Job(
                name, params, self.extranonce1, self.extranonce2_size, self.difficulty, time.monotonic()
            )
            self._jobs[name] = job
            self.call("mining.set_difficulty", self.difficulty)
            self.call("mining.notify", *params)
            return job

    def wait_for_shares(self, count: int = 5, job: Job | None = None) -> None:
        """For so many more."""
        before = len(self.shares)
        wait_for(lambda: sum(job in (None, share.job) for share in self.shares[before:]) >= count)

    def _serve(self) -> None:
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            self.connections += 1
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._converse(client)

    def _converse(self, client: socket.socket) -> None:
        with contextlib.suppress(OSError), client:
            self._client = self._tls.wrap_socket(client, server_side=True) if self._tls else client
            with self._client, self._client.makefile("rb") as lines:
                for line in lines:
                    if line.endswith(b"\n"):
                        self._receive(json.loads(line))

    def _receive(self, request: dict) -> None:
        if request.get("method") in self.last_words:
            self.send_bytes(self.last_words[request["method"]])
            self.hang_up()
        else:
            self._answer(request)

    def _answer(self, request: dict) -> None:
        method = request.get("method")
        if method == "mining.submit":
            fault = self._judge(*request["params"][1:])
            if fault:
                self.faults.append(fault)
            elif not self.accept_shares:
                fault = "not today"
            if self.answer_shares:
                self.send(id=request["id"], result=not fault, error=[20, fault, None] if fault else None)
            return
        self.requests.append(request)
        if method == "mining.subscribe" and self.answer_login:
            self.send(id=request["id"], result=self._subscription(), error=None)
        elif method == "mining.authorize" and self.accept_login:
            self.send(id=request["id"], result=True, error=None)
            self.notify(clean=True)
            self.after_job()
        elif method == "mining.authorize":
            self.send(id=request["id"], result=False, error=[24, self.refusal(request), None])

    def _subscription(self) -> Any:
        return [[["mining.notify", "resume-me"]], self.extranonce1, self.extranonce2_size]

    def _judge(self, job_id: str, extranonce2: str, ntime: str, nonce: str) -> str | None:
        job = self._jobs[job_id]
        header = job.header(extranonce2, ntime, nonce)
        if len(extranonce2) != 2 * job.extranonce2_size or ntime != job.params[7]:
            return "malformed share"
        if header in self._headers:
            return "duplicate share"
        if self.check_hash and not meets(sha256d(header), job.difficulty):
            return "low difficulty share"
        self._headers.add(header)
        self.shares.append(Share(job, header, time.monotonic()))
        return None
