"""Pools of the login dialect, each with the checks and the replies of a real server."""

import time
from typing import Any

from harness import cuckaroo, quantus
from harness.pool import Job, Pool, Share, sha256d


class LoginPool(Pool):
    """A job's `params` are its fields. `job_in_login` off is a server that has no work yet."""

    login_id = "0HNLOGIN"

    def __init__(self, difficulty: int, extranonce1: str, job_in_login: bool = True, **settings: Any) -> None:
        self.job_in_login = job_in_login
        super().__init__(difficulty=difficulty, extranonce1=extranonce1, **settings)

    def notify(self, clean: bool = False, work: int = 0, **changes: Any) -> Job:
        with self._lock:
            job = self._make_job(work, changes)
            self.send(jsonrpc="2.0", method="job", params=self._job_call(job.params, clean))
            return job

    def _make_job(self, work: int, changes: dict) -> Job:
        name = f"job {len(self._jobs)}"
        fields = {"job_id": name, **self._job_fields(work), **changes}
        self._jobs[name] = Job(name, fields, self.extranonce1, 0, self.difficulty, time.monotonic())
        return self._jobs[name]

    def _answer(self, request: dict) -> None:
        method, params = request["method"], request["params"]
        if method != "submit":
            self.requests.append(request)
        if method == "login" and not self.accept_login:
            self._refuse(request, "invalid address")
        elif method == "login":
            with self._lock:
                job = self._first_job(self._make_job(0, {}).params) if self.job_in_login else None
                self.send(id=request["id"], result={"id": self.login_id, "job": job, "status": "OK"})
            self.after_job()
        elif params["id"] != self.login_id:
            self.faults.append("Unauthenticated")
        elif method == "keepalived":
            self.send(id=request["id"], result={"status": "KEEPALIVED"}, error=None)
        elif fault := self._take_share(self._jobs[params["job_id"]], params):
            self.faults.append(fault)
            self._refuse(request, fault)
        elif self.accept_shares:
            self._accept(request)
        else:
            self._refuse(request, "low difficulty share")

    def _take_share(self, job: Job, params: dict) -> str | None:
        if not params["nonce"].startswith(job.extranonce1):
            return "the nonce lacks the extranonce"
        work = bytes.fromhex(job.params.get("mining_hash", job.params.get("blob")) + params["nonce"])
        if work in self._headers:
            return "duplicate share"
        self._headers.add(work)
        fault = self._check(job, work[:32], work[32:], params)
        if not fault:
            self.shares.append(Share(job, work, time.monotonic()))
        return fault

    def _first_job(self, fields: dict) -> dict:
        return fields

    def _job_call(self, fields: dict, clean: bool) -> dict:
        return fields

    def _refuse(self, request: dict, why: str) -> None:
        self.send(id=request["id"], result=False, error={"code": -1, "message": why})

    def _accept(self, request: dict) -> None:
        self.send(id=request["id"], result=True, error=None)

    def _job_fields(self, work: int) -> dict:
        raise NotImplementedError

    def _check(self, job: Job, job_hash: bytes, nonce: bytes, params: dict) -> str | None:
        raise NotImplementedError


class QuantusPool(LoginPool):
    """As minershaven/miningcore."""

    algorithm = "quantus"

    def __init__(self, difficulty: int = 2000, extranonce1: str = "c0ffee01", **settings: Any) -> None:
        super().__init__(difficulty, extranonce1, **settings)

    def _job_fields(self, work: int) -> dict:
        return {
            "mining_hash": sha256d(b"%d" % work).hex(),
            "extranonce": self.extranonce1,
            "difficulty": self.difficulty,
            "target": f"{(2**512 - 1) // self.difficulty:0128x}",
        }

    def _job_call(self, fields: dict, clean: bool) -> dict:
        return {"clean_jobs": clean, "job": fields}

    def _accept(self, request: dict) -> None:
        self.send(id=request["id"], result={"status": "OK"}, error=None)

    def _check(self, job: Job, job_hash: bytes, nonce: bytes, params: dict) -> str | None:
        if len(nonce) != 64 or (digest := quantus.pow_hash(job_hash, nonce)).hex() != params["result"]:
            return "malformed share"
        return (
            None if int.from_bytes(digest, "big") < (2**512 - 1) // job.difficulty else "low difficulty share"
        )


class TariPool(LoginPool):
    """As MoneroOcean/nodejs-pool, which names the extranonce in the first job alone. `work` is the height."""

    algorithm = "cuckaroo19"

    def __init__(
        self, bits: int = 19, difficulty: int = 1, extranonce1: str = "c0de", **settings: Any
    ) -> None:
        self.edge_bits = bits
        super().__init__(difficulty, extranonce1, **settings)

    def _job_fields(self, work: int) -> dict:
        return {
            "algo": "cuckaroo",
            "blob": sha256d(b"%d" % work).hex(),
            "height": 400_000 + work,
            "target": ((2**64 - 1) // self.difficulty).to_bytes(8, "little").hex(),
        }

    def _first_job(self, fields: dict) -> dict:
        return {**fields, "xn": self.extranonce1}

    def _check(self, job: Job, job_hash: bytes, nonce: bytes, params: dict) -> str | None:
        digest = cuckaroo.proof_hash(self.edge_bits, params["pow"])
        if len(nonce) != 8 or digest.hex() != params["result"]:
            return "malformed share"
        if not cuckaroo.is_proof(self.edge_bits, nonce, job_hash, params["pow"]):
            return "invalid proof"
        return (
            None
            if (2**256 - 1) // int.from_bytes(digest, "big") >= job.difficulty
            else "low difficulty share"
        )


class TariSoloPool(TariPool):
    """As Jagtech-Services/go-tari-c29-solo-stratum, whose errors are plain strings."""

    def _job_fields(self, work: int) -> dict:
        return {**super()._job_fields(work), "algo": "C29", "xn": self.extranonce1}

    def _refuse(self, request: dict, why: str) -> None:
        self.send(id=request["id"], jsonrpc="2.0", error=why, result="")

    def _accept(self, request: dict) -> None:
        self.send(id=request["id"], jsonrpc="2.0", error="", result=True)
