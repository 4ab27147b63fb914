"""Measures what a coin's pace of jobs and blocks costs, on device 0 at a loopback pool of today's height.

Usage: pace.py [--backend NAME] [--seconds S] [ALGORITHM ...]
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mining import bench, core_share
from programs import reading

from harness import conflux_pool, ergo
from harness.algorithms import on_backend
from harness.fishhash_pools import IronFishPool, KarlsenPool
from harness.miner import RELEASE, Miner
from harness.pool import Pool
from harness.progpow_pools import TODAY, progpow_pool
from harness.xelis import XelisPool


@dataclass
class Coin:
    pool: Callable[..., Pool]
    job_s: float
    block_s: float
    height: int | None = None
    period: int = 0  # blocks with one random program

    def blocks_in(self, seconds: float) -> int:
        return max(round(seconds / self.block_s), 1)


def progpow(algorithm: str, period: int) -> Coin:
    """Far faster than any of these chains, so that a short run sees several programs."""
    return Coin(partial(progpow_pool, algorithm, seed="11" * 32), 1, 3, TODAY[algorithm], period)


COINS = {
    "firopow": progpow("firopow", 1),
    "evrprogpow": progpow("evrprogpow", 3),
    "meowpow": progpow("meowpow", 6),
    "progpowz": progpow("progpowz", 50),
    "octopus": Coin(conflux_pool.ConfluxPool, 0.5, 0.5, conflux_pool.TODAY),
    "autolykos2": Coin(ergo.ErgoPool, 5, 120, ergo.TODAY),
    "fishhash": Coin(IronFishPool, 1, 1),
    "karlsenhashv2": Coin(KarlsenPool, 1, 1),
    "xelishash3": Coin(partial(XelisPool, check_hash=False), 5, 5),
}


def paced_rate(coin: Coin, pool: Pool, miner: Miner, seconds: float) -> tuple[float, float]:
    """Over whole blocks. Also gives the worker's use of one core."""
    jobs_in_block = round(coin.block_s / coin.job_s)

    def send_jobs() -> None:
        for job in range(coin.blocks_in(seconds) * jobs_in_block):
            is_block = job % jobs_in_block == 0
            if is_block and coin.height:
                pool.height += coin.period or 1
            pool.notify(clean=is_block, work=job + 1)
            time.sleep(coin.job_s)

    started, first = reading(miner)
    load = core_share(miner.card()["pid"], send_jobs)
    ended, last = reading(miner)
    return (last - first) / (ended - started), load


def bench_rate(coin: Coin, flags: list[str], seconds: float) -> float:
    """Programs differ in their rates, so it takes the mean of those that will be mined."""
    if not coin.height:
        return bench(flags, 5)["rate"]
    steps = range(1, coin.blocks_in(seconds) + 1) if coin.period else [0]
    return statistics.mean(
        bench([*flags, "--height", str(coin.height + step * coin.period)], 3)["rate"] for step in steps
    )


def measure(algorithm: str, backend: str, seconds: float) -> str:
    coin = COINS[algorithm]
    flags = ["-a", algorithm, "--backend", backend, "-d", "0"]
    height = {"height": coin.height} if coin.height else {}
    offline = bench_rate(coin, flags, seconds)
    with (
        coin.pool(hashes_per_share=offline, **height) as pool,
        Miner(RELEASE, *flags, "-o", pool.url, "-u", "me") as miner,
    ):
        miner.wait_until_mining(0, seconds=300)
        time.sleep(coin.block_s / 4)  # for what is built ahead
        rate, load = paced_rate(coin, pool, miner, seconds)
        wrong = miner.card()["wrong"]
    return f"{rate:.4g} H/s, {rate / offline:.1%} of bench; {load:.1%} of a core; {wrong} wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", default=list(COINS))
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--seconds", type=float, default=30, help="of mining; at least one block")
    options = parser.parse_args()
    for algorithm in on_backend(options.backend, options.algorithms):
        print(f"{algorithm:<16}{measure(algorithm, options.backend, options.seconds)}", flush=True)


if __name__ == "__main__":
    main()
