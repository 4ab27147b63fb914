"""A loopback pool with the messages and the checks of the stratum server in Conflux's node.

It checks the form of each share. `check_share` has `adit hash` check one whole, which takes seconds.
"""

import re
import time
from typing import Any

from harness.dag_pools import DagJob, DagShare
from harness.miner import RELEASE, run
from harness.pool import Pool, sha256d

STAGE_LENGTH = 2**19
TODAY = 164_700_000  # stage 314


class ConfluxPool(Pool):
    """`xn` is NiceHash's prefix of the nonce. A share of a job before the last `window` is stale."""

    algorithm = "octopus"

    def __init__(self, hashes_per_share: float = 10, height: int = 0, **settings: Any) -> None:
        self.hashes_per_share = hashes_per_share
        self.height = height
        self.xn = ""
        self.window = 8
        self._recent: list[DagJob] = []
        self._nonces: set[tuple[str, int]] = set()
        self._call_id = 16
        super().__init__(**settings)

    def notify(self, clean: bool = False, work: int = 0) -> DagJob:
        """Its id is its header hash, which the height and `work` decide. No job is clean."""
        with self._lock:
            header = sha256d(b"%d %d" % (self.height, work)).hex()
            boundary = int(2**256 / self.hashes_per_share)
            job = DagJob(f"0x{header}", header, self.height, boundary, time.monotonic())
            self._recent = [*self._recent, job][-self.window :]
            self._call_id += 1
            self.send(
                id=self._call_id,
                method="mining.notify",
                params=[job.id, str(job.height), job.id, hex(boundary)],
                **({"xn": self.xn} if self.xn else {}),
            )
            return job

    def move_to(self, height: int) -> DagJob:
        self.height = height
        return self.notify()

    def check_share(self, share: DagShare) -> None:
        job = share.job
        flags = ["-a", self.algorithm, "--height", job.height, "--nonce", share.nonce]
        assert int(run(RELEASE, "hash", *flags, job.header_hash, check=True).stdout, 16) < job.target

    def _answer(self, request: dict) -> None:
        def reply(**fields: Any) -> None:
            self.send(jsonrpc="2.0", id=request["id"], **fields)

        method, params = request.get("method"), request.get("params")
        if method == "mining.submit":
            refusal = self._verdict(params)
            reply(result=[False, refusal] if refusal else [True])
        elif method == "mining.subscribe" and [type(each) for each in params] == [str, str]:
            self.requests.append(request)
            reply(result=self.accept_login)
            if self.accept_login:
                self.notify()
        else:
            self.faults.append(f"a message that the node refuses: {request}")
            reply(error={"code": -32601, "message": "Method not found"})

    def _verdict(self, params: list) -> str | None:
        """The node finds a job by its header hash, and ignores the id."""
        if len(params) != 4 or not re.fullmatch(f"0x(?={self.xn})[0-9a-f]{{16}}", params[2]):
            self.faults.append(f"malformed share: {params}")
            return "malformed share"
        job = next((job for job in reversed(self._recent) if job.id == params[3]), None)
        if not job:
            return "stale job"
        nonce = int(params[2], 16)
        if (job.id, nonce) in self._nonces:
            self.faults.append("duplicate share")
            return "duplicate share"
        self._nonces.add((job.id, nonce))
        self.shares.append(DagShare(job, nonce, None, time.monotonic()))
        return None if self.accept_shares else "not today"
