"""Loopback pools for KawPow's relatives, after miningcore's server and that of Zano's node."""

from typing import Any

from harness.dag_pools import DagJob, DagPool

TODAY = {"firopow": 1_440_000, "evrprogpow": 2_000_000, "meowpow": 2_000_000, "progpowz": 3_900_000}


class ZanoNode(DagPool):
    """Its work has no id, and it never answers a rate report."""

    def __init__(self, **settings: Any) -> None:
        super().__init__("eth_proxy", algorithm="progpowz", **settings)

    def fall_behind(self) -> None:
        self.send(jsonrpc="2.0", result=[])

    def _send_work(self, job: DagJob, seed: str) -> None:
        work = [job.header_hash, seed, f"{job.target:064x}", f"{job.height:016x}"]
        self.send(jsonrpc="2.0", result=[f"0x{field}" for field in work])

    def _answer_rate_report(self, request: dict) -> None:
        pass


def progpow_pool(algorithm: str, **settings: Any) -> DagPool:
    if algorithm == "progpowz":
        return ZanoNode(**settings)
    return DagPool("kawpow", algorithm=algorithm, **settings)
