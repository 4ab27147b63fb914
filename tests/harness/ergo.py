"""Autolykos 2 in Python, and a loopback pool that judges shares as miningcore's Ergo pool does."""

import hashlib
import re
import time
from dataclasses import dataclass
from typing import Any

from harness.pool import Pool

TODAY = 1_950_000
GROWTH = 1_996_800  # the first height of the next size
NUMBERS = b"".join(number.to_bytes(8, "big") for number in range(1024))


def blake2b(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=32).digest()


def entries_at(height: int) -> int:
    entries = 2**26
    for _ in range(614_400, min(height, 4_198_400) + 1, 51_200):
        entries = entries // 100 * 105
    return entries


def autolykos2(height: int, message: bytes, nonce: int) -> int:
    entries = entries_at(height)

    def entry(index: bytes) -> bytes:
        number = int.from_bytes(index, "big") % entries
        return blake2b(number.to_bytes(4, "big") + height.to_bytes(4, "big") + NUMBERS)[1:]

    header = message + nonce.to_bytes(8, "big")
    seed = 2 * blake2b(entry(blake2b(header)[24:]) + header)
    total = sum(int.from_bytes(entry(seed[place : place + 4]), "big") for place in range(32))
    return int.from_bytes(blake2b(total.to_bytes(32, "big")), "big")


@dataclass
class ErgoJob:
    id: str
    height: int
    message: bytes
    target: int
    extranonce1: str
    sent_at: float


@dataclass
class ErgoShare:
    job: ErgoJob
    nonce: int
    at: float


class ErgoPool(Pool):
    algorithm = "autolykos2"

    def __init__(self, hashes_per_share: float = 50, height: int = TODAY, **settings: Any) -> None:
        self.hashes_per_share = hashes_per_share
        self.height = height
        self._nonces: set[tuple[bytes, int]] = set()
        super().__init__(**{"extranonce1": "c0de", **settings})

    def notify(self, clean: bool = False, work: int = 0) -> ErgoJob:
        with self._lock:
            message = blake2b(b"%d %d" % (self.height, work))
            target = int(2**256 / self.hashes_per_share)
            name = f"{len(self._jobs):x}"
            job = ErgoJob(name, self.height, message, target, self.extranonce1, time.monotonic())
            self._jobs[name] = job
            self.call("mining.set_difficulty", 1)
            self.call("mining.notify", name, self.height, message.hex(), "", "", 3, str(target), "", clean)
            return job

    def move_to(self, height: int) -> ErgoJob:
        self.height = height
        return self.notify(clean=True)

    def _subscription(self) -> Any:
        subscriptions = [["mining.set_difficulty", "0HN"], ["mining.notify", "0HN"]]
        return [subscriptions, self.extranonce1, 8 - len(self.extranonce1) // 2]

    def _judge(self, job_id: str, extranonce2: str, ntime: str, nonce: str) -> str | None:
        job = self._jobs[job_id]
        if not ntime or not re.fullmatch("[0-9a-f]{16}", nonce):
            return "incorrect size of nonce"
        if nonce != job.extranonce1 + extranonce2:
            return "incorrect extraNonce2 in nonce"
        if (job.message, int(nonce, 16)) in self._nonces:
            return "duplicate share"
        self._nonces.add((job.message, int(nonce, 16)))
        if autolykos2(job.height, job.message, int(nonce, 16)) >= job.target:
            return "low difficulty share"
        self.shares.append(ErgoShare(job, int(nonce, 16), time.monotonic()))
        return None


def scan_record(height: int, start: int, count: int) -> dict:
    """Its target is the hash of one of its nonces, which does not pass."""
    message = blake2b(b"scan")
    hashes = {nonce: autolykos2(height, message, nonce) for nonce in range(start, start + count)}
    target = sorted(hashes.values())[count // 4]
    return {
        "height": height,
        "input": message.hex(),
        "target": f"{target:064x}",
        "start": start,
        "count": count,
        "nonces": [str(nonce) for nonce, value in hashes.items() if value < target],
    }
