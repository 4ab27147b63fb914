"""Loopback pools for Iron Fish and Karlsen, after Iron Fish's stratum server and Karlsen's stratum bridge.

They check the form of each share. A hash needs the light cache, so `adit hash` checks some whole.
"""

import hashlib
import re
import struct
import time
from dataclasses import dataclass
from typing import Any

from harness.miner import RELEASE, run
from harness.pool import Pool, sha256d


@dataclass
class FishJob:
    id: int
    work: bytes  # Iron Fish's header, or the hash of Karlsen's
    time_ms: int
    target: int
    sent_at: float


@dataclass
class FishShare:
    job: FishJob
    nonce: int
    at: float


class FishPool(Pool):
    """Neither coin's work depends on the height, so any job is one of today's."""

    def __init__(self, hashes_per_share: float = 10, **settings: Any) -> None:
        self.hashes_per_share = hashes_per_share
        self._nonces: set[tuple[bytes, int, int]] = set()
        super().__init__(**{"extranonce1": "c0de", **settings})

    def new_block(self) -> FishJob:
        return self.notify(clean=True, work=len(self._jobs) + 1)

    def _add_job(self, work: bytes, time_ms: int = 0) -> FishJob:
        job = FishJob(
            len(self._jobs) + 1, work, time_ms, int(2**256 / self.hashes_per_share), time.monotonic()
        )
        self._jobs[str(job.id)] = job
        return job

    def _take(self, job: FishJob, digits: str) -> str | None:
        if not re.fullmatch("[0-9a-f]{16}", digits) or not digits.startswith(self.extranonce1):
            return "invalid leading xnonce in randomness"
        if (job.work, job.time_ms, int(digits, 16)) in self._nonces:
            return "duplicate share"
        self._nonces.add((job.work, job.time_ms, int(digits, 16)))
        self.shares.append(FishShare(job, int(digits, 16), time.monotonic()))
        return None


class IronFishPool(FishPool):
    """Whatever the real server would ban or drop a miner for is a fault. A stale share is only counted."""

    algorithm = "fishhash"

    def __init__(self, hashes_per_share: float = 10, **settings: Any) -> None:
        self.stale = 0
        self._messages = 0
        self._subscriber = 0  # the number of its connection
        super().__init__(hashes_per_share, **settings)

    def say(self, method: str, **body: Any) -> None:
        with self._lock:
            self._messages += 1
            self.send(id=self._messages, method=method, **({"body": body} if body else {}))

    def notify(self, clean: bool = True, work: int = 0) -> FishJob:
        """Every job voids those before it."""
        with self._lock:
            job = self._add_job(hashlib.shake_128(b"%d" % work).digest(180))
            self.say("mining.set_target", target=f"{job.target:064x}")
            self.say("mining.notify", miningRequestId=job.id, header=job.work.hex())
            return job

    def check_share(self, share: FishShare) -> None:
        header = share.job.work[:-8] + share.nonce.to_bytes(8, "big")
        digest = run(RELEASE, "hash", "-a", self.algorithm, header.hex(), check=True).stdout
        assert int(digest, 16) <= share.job.target

    def _answer(self, request: dict) -> None:
        body = request.get("body", {})
        types = {name: type(value) for name, value in body.items()}
        if (
            request["method"] == "mining.subscribe"
            and body.get("version") == 3
            and {"agent": str, "name": str, **types}
            == {"agent": str, "name": str, "publicAddress": str, "version": int}
        ):
            self.requests.append(request)
            self._subscriber = self.connections
            self.say("mining.subscribed", clientId=self.connections, xn=self.extranonce1)
            self.notify()
        elif (
            request["method"] == "mining.submit"
            and self._subscriber == self.connections
            and types == {"miningRequestId": int, "randomness": str}
        ):
            self._answer_share(request["id"], body["miningRequestId"], body["randomness"])
        else:
            self.faults.append(f"banned for {request}")
            self.say("mining.disconnect", reason="unknown", bannedUntil=int(1000 * time.time()) + 300_000)
            self.hang_up()

    def _answer_share(self, request_id: int, job_id: int, digits: str) -> None:
        with self._lock:
            if job_id != len(self._jobs):
                self.stale += 1
                fault = f"submitted work for stale mining request: {job_id}"
            elif fault := self._take(self._jobs[str(job_id)], digits):
                self.faults.append(fault)
            self.say(
                "mining.submitted", id=request_id, result=not fault, **({"message": fault} if fault else {})
            )


class KarlsenPool(FishPool):
    """An empty `extranonce1` is the bridge's default. It answers no call that it does not know."""

    algorithm = "karlsenhashv2"
    JOBS_KEPT = 32

    def notify(self, clean: bool = False, work: int = 0) -> FishJob:
        """No job voids another."""
        with self._lock:
            job = self._add_job(sha256d(b"%d" % work), 1_798_600_000_000 + work)
            self.call("mining.set_difficulty", self.hashes_per_share / 2**32)
            parameters = [str(job.id), struct.unpack("<4Q", job.work), job.time_ms]
            self.send(id=job.id, jsonrpc="2.0", method="mining.notify", params=parameters)
            return job

    def check_share(self, share: FishShare) -> None:
        flags = ["-a", self.algorithm, "--time", share.job.time_ms, "--nonce", share.nonce]
        digest, _ = run(RELEASE, "hash", *flags, share.job.work.hex(), check=True).stdout.split()
        assert int.from_bytes(bytes.fromhex(digest), "little") < share.job.target

    def _subscription(self) -> Any:
        return [True, "EthereumStratum/1.0.0"]

    def _answer(self, request: dict) -> None:
        if "method" not in request:
            self.faults.append(f"an answer to a job: {request}")
        elif request["method"] == "mining.authorize":
            self.requests.append(request)
            self.send(id=request["id"], result=True, error=None)
            if self.extranonce1:
                self.call("set_extranonce", self.extranonce1)
            self.notify()
        else:
            super()._answer(request)

    def _judge(self, job_id: str, nonce: str) -> str | None:
        if int(job_id) <= len(self._jobs) - self.JOBS_KEPT:
            return "a job whose place another has taken"
        return self._take(self._jobs[job_id], nonce)
