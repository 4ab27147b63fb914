"""Loopback pools for KawPow's family and Etchash.

They check the form of each share, and `adit hash` checks some whole.
"""

import re
import time
from dataclasses import dataclass
from typing import Any

from harness.miner import RELEASE, run
from harness.pool import Pool, difficulty_for, sha256d

SEEDS = [
    "00" * 32,
    "290decd9548b62a8d60345a988386fc84ba6bc95484008f6362f93160ef3e563",
    "510e4e770828ddbf7f7b00ab00a9f6adaf81c0dc9cc85f1f8249c256942d61d9",
    "356e5a2cc1eba076e650ac7473fccc37952b46bc2e419a200cec0c451dce2336",
    "b903bd7696740696b2b18bd1096a2873bb8ad0c2e7f25b00a0431014edb3f539",
    "f2e59013a0a379837166b59f871b20a8a0d101d1c355ea85d35329360e69c000",
    "582b06447f087674bcc0a32a19961e77dafb9e17955792f79ec8936e3d9742fc",
    "6d29f6dd1270e49744bd5377ec86395b2de2abbe54bae16281b8e39b35538dcd",
]
EPOCH_LENGTHS = {"kawpow": 7500, "firopow": 1300, "evrprogpow": 12000, "meowpow": 7500}  # or else 30,000


@dataclass
class DagJob:
    id: str
    header_hash: str
    height: int
    target: int
    sent_at: float


@dataclass
class DagShare:
    job: DagJob
    nonce: int
    mix: str | None
    at: float


@dataclass
class RateReport:
    request: dict
    at: float


class DagPool(Pool):
    """`dialect` is kawpow, ethereum_stratum, stratum1 (Besu's) or eth_proxy.

    A call in another gets an error, and the connection ends.
    """

    def __init__(self, dialect: str, hashes_per_share: float = 10, height: int = 0, **settings: Any) -> None:
        self.dialect = dialect
        self.algorithm = "kawpow" if dialect == "kawpow" else "etchash"
        self.hashes_per_share = hashes_per_share
        self.height = height
        self.seed: str | None = None
        self.subscription: Any = None  # in place of the dialect's own
        self.on_rate_report = "accept"  # or "refuse", or "hang up"
        self.rate_reports: list[RateReport] = []
        self.submits: list[dict] = []
        self._nonces: set[tuple[str, int]] = set()
        super().__init__(**{"extranonce1": "" if dialect == "eth_proxy" else "c0de", **settings})

    def notify(self, clean: bool = False, work: int = 0) -> DagJob:
        with self._lock:
            header = sha256d(b"%d %d" % (self.height, work)).hex()
            seed = self.seed or SEEDS[self.height // EPOCH_LENGTHS.get(self.algorithm, 30000)]
            name = header if self.dialect == "eth_proxy" else f"job {len(self._jobs)}"
            job = DagJob(name, header, self.height, int(2**256 / self.hashes_per_share), time.monotonic())
            self._jobs[name] = job
            if self.dialect == "kawpow":
                self.call("mining.set_target", f"{job.target:064x}")
                self.call(
                    "mining.notify", name, header, seed, f"{job.target:064x}", clean, self.height, "1b00ffff"
                )
            elif self.dialect == "ethereum_stratum":
                self.call("mining.set_difficulty", difficulty_for(self.hashes_per_share))
                self.call("mining.notify", name, seed, header, clean)
            elif self.dialect == "stratum1":
                self.call("mining.notify", name, f"0x{header}", f"0x{seed}", f"0x{job.target:064x}", True)
            else:
                self._send_work(job, seed)
            return job

    def move_to(self, height: int) -> DagJob:
        self.height = height
        return self.notify(clean=True)

    def check_share(self, share: DagShare) -> None:
        job = share.job
        flags = ["-a", self.algorithm, "--height", job.height, "--nonce", share.nonce]
        digest, mix = run(RELEASE, "hash", *flags, job.header_hash, check=True).stdout.split()
        assert int(digest, 16) <= job.target and share.mix in (None, mix)

    def _send_work(self, job: DagJob, seed: str) -> None:
        self.send(id=0, jsonrpc="2.0", result=[f"0x{job.header_hash}", f"0x{seed}", hex(job.target)])

    def _subscription(self) -> Any:
        return self.subscription or [
            None if self.dialect == "kawpow" else ["mining.notify", "x", "EthereumStratum/1.0.0"],
            self.extranonce1,
        ]

    def _knows(self, method: str) -> bool:
        return method.startswith("eth_") == (self.dialect == "eth_proxy")

    def _answer_rate_report(self, request: dict) -> None:
        if self.on_rate_report == "accept":
            self.send(id=request["id"], result=True)
        elif self.on_rate_report == "refuse":  # as open-etc-pool-friends does under EthereumStratum
            self.send(id=request["id"], result=None, error=["-3", "Method not found"])
        else:
            self.hang_up()
        self.rate_reports.append(RateReport(request, time.monotonic()))

    def _answer(self, request: dict) -> None:
        method = request["method"]
        if method in ("mining.submit", "eth_submitWork"):
            self.submits.append(request)
        if method == "eth_submitHashrate":
            self._answer_rate_report(request)
        elif not self._knows(method):
            self.requests.append(request)
            self.send(id=request["id"], result=None, error={"code": -3, "message": "Method not found"})
            self.hang_up()
        elif method == "eth_submitWork":
            nonce, header, mix = request["params"]
            fault = self._judge(header[2:], nonce, header, mix)
            self.faults += filter(None, [fault])
            self.send(id=request["id"], result=not fault)
        elif method == "eth_submitLogin":
            self.requests.append(request)
            self.send(id=request["id"], result=self.accept_login)
        elif method == "eth_getWork":
            self.notify()
        else:
            super()._answer(request)

    def _judge(
        self, job_id: str, nonce: str, header: str | None = None, mix: str | None = None
    ) -> str | None:
        job = self._jobs[job_id]
        if self.dialect == "ethereum_stratum":
            nonce = f"0x{self.extranonce1}{nonce}"
        elif header != f"0x{job.header_hash}" or not re.fullmatch("0x[0-9a-f]{64}", mix):
            return "malformed share"
        prefix = "" if self.dialect == "stratum1" else self.extranonce1  # Besu names one and never checks it
        if not re.fullmatch("0x[0-9a-f]{16}", nonce) or not nonce[2:].startswith(prefix):
            return "wrong nonce prefix"
        if (job.header_hash, int(nonce, 16)) in self._nonces:
            return "duplicate share"
        self._nonces.add((job.header_hash, int(nonce, 16)))
        self.shares.append(DagShare(job, int(nonce, 16), mix and mix[2:], time.monotonic()))
        return None
