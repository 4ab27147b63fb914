"""A Xelis pool on loopback, written from the source of blackmennewstyle/miningcore.

It builds each share's input itself. The hash would take Python seconds, so `adit hash` gives that.
"""

import re
import time
from dataclasses import dataclass
from typing import Any

from harness.miner import RELEASE, run
from harness.pool import Pool, sha256d


def pow_hash(work: bytes) -> int:
    return int(run(RELEASE, "hash", "-a", "xelishash3", work.hex(), check=True).stdout, 16)


def with_nonce(work: bytes, nonce: int) -> bytes:
    return work[:40] + nonce.to_bytes(8, "big") + work[48:]


@dataclass
class XelisJob:
    id: str
    work: bytes  # with a nonce of zero
    difficulty: float
    sent_at: float


@dataclass
class XelisShare:
    job: XelisJob
    rig: str
    nonce: int
    at: float


class XelisPool(Pool):
    """`notify()` sends a job, and `new_block()` one that voids the others.

    With `key_after_login` it does as xelDash, whose subscription has a key of zeros.
    """

    algorithm = "xelishash3"

    def __init__(self, hashes_per_share: float = 10, **settings: Any) -> None:
        self.public_key = sha256d(b"the pool's key").hex()
        self.key_after_login = False
        self.job_algorithm = "xel/v3"
        self.stale_shares = 0
        self._blocks = 0
        self._live: set[str] = set()
        extranonce = sha256d(b"extranonce").hex()
        super().__init__(**{"difficulty": hashes_per_share, "extranonce1": extranonce, **settings})

    def notify(self, clean: bool = False, work: int = 0) -> XelisJob:
        with self._lock:
            name = f"{len(self._jobs):08x}"
            work_hash = sha256d(b"%d %d" % (self._blocks, work)).hex()
            stamp = f"{time.time_ns() // 10**6:016x}"
            whole = bytes.fromhex(work_hash + stamp + "00" * 8 + self.extranonce1 + self.public_key)
            job = self._jobs[name] = XelisJob(name, whole, self.difficulty, time.monotonic())
            self._live = {name} if clean else self._live | {name}
            self.call("mining.set_difficulty", self.difficulty)
            self.call("mining.notify", name, stamp, work_hash, self.job_algorithm, clean)
            return job

    def new_block(self) -> XelisJob:
        with self._lock:
            self._blocks += 1
            return self.notify(clean=True)

    def _answer(self, request: dict) -> None:
        method, params = request["method"], request.get("params")
        if method == "mining.submit":
            return self._submit(request["id"], *params)
        self.requests.append(request)
        if method == "mining.subscribe":
            key = "00" * 32 if self.key_after_login else self.public_key
            self.send(id=request["id"], result=["0HN5", self.extranonce1, 32, key])
        elif method == "mining.authorize":
            self.send(id=request["id"], result=True)
            if self.key_after_login:
                self.call("mining.set_extranonce", self.extranonce1, 32, self.public_key)
            self.notify(clean=True)
        elif method not in ("mining.pong", "mining.hashrate"):
            self._refuse(request["id"], 20, f"Unsupported request {method}")

    def _refuse(self, request_id: int, code: int, message: str) -> None:
        self.send(id=request_id, result=False, error={"code": code, "message": message})

    def _submit(self, request_id: int, rig: str, job_id: str, digits: str) -> None:
        job, is_live = self._jobs[job_id], job_id in self._live
        if fault := self._fault_of(job, digits):
            self.faults.append(fault[1])
            self._refuse(request_id, *fault)
        elif not is_live:
            self.stale_shares += 1
            self._refuse(request_id, 21, "job not found")
        else:
            self.shares.append(XelisShare(job, rig, int(digits, 16), time.monotonic()))
            self.send(id=request_id, result=True)

    def _fault_of(self, job: XelisJob, digits: str) -> tuple[int, str] | None:
        if not re.fullmatch("[0-9a-f]{16}", digits):
            return 20, "incorrect size of nonce"
        work = with_nonce(job.work, int(digits, 16))
        if work in self._headers:
            return 22, "duplicate"
        self._headers.add(work)
        if self.check_hash and pow_hash(work) * job.difficulty > 2**256 - 1:
            return 23, "low difficulty share"
        return None
