"""Measures what 200 requests a second and 100 stalled clients cost a miner on device 0.

Usage: ADIT_BUILD=FOLDER PYTHONPATH=tests python3 tests/benchmarks/http_load.py [--backend NAME]

Quiet and loaded spells take turns, so that drift falls on both alike. It fails if the cost is 1% or more, or
if the load was not served.
"""

import argparse
import contextlib
import itertools
import select
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from harness.miner import MULTIPLIERS, RELEASE, Miner, run, wait_for
from harness.pool import Pool
from harness.ports import connect, exchange, fetch, free_port, is_listening

REQUESTS_A_SECOND = 200
STALLED_CLIENTS = 100
PATHS = ["/metrics", "/status", "/healthz", "/", "/history", "/incidents"]


@dataclass
class Mark:
    time: float
    hashes: int
    supervisor_s: float


@dataclass
class Spell:
    rate: float
    supervisor_load: float
    answers_a_second: float


class Benchmark:
    def __init__(self, miner: Miner, port: int, seconds: float) -> None:
        self.miner = miner
        self.port = port
        self.seconds = seconds

    def hashes(self) -> int:
        return int(fetch(self.port, "/status").json()["devices"][0]["hashes"])

    def mark(self) -> Mark:
        """Just as the count moves, since a worker reports only now and then."""
        before = self.hashes()
        deadline = time.monotonic() + 30
        while (hashes := self.hashes()) == before:
            if time.monotonic() > deadline:
                sys.exit("the card has stopped:\n" + self.miner.log)
            time.sleep(0.004)
        used_ns = Path(f"/proc/{self.miner.process.pid}/schedstat").read_text().split()[0]
        return Mark(time.monotonic(), hashes, int(used_ns) / 1e9)

    def load(self) -> float:
        """Returns the good answers a second."""
        with contextlib.ExitStack() as stack:
            stalled = [stack.enter_context(connect(self.port)) for _ in range(STALLED_CLIENTS)]
            for client in stalled:
                client.sendall(b"GET /status HTTP/1.1\r\nHost: ri")
            started, good = time.monotonic(), 0
            paths = itertools.islice(itertools.cycle(PATHS), round(REQUESTS_A_SECOND * self.seconds))
            for number, path in enumerate(paths, 1):
                time.sleep(max(0, started + number / REQUESTS_A_SECOND - time.monotonic()))
                answer = exchange(self.port, f"GET {path} HTTP/1.1\r\nHost: rig\r\n\r\n".encode())
                good += answer.startswith(b"HTTP/1.1 200")
            if select.select(stalled, [], [], 0)[0]:
                sys.exit("the stalled clients were dropped early; use a smaller --seconds")
        return good / (time.monotonic() - started)

    def spell(self, start: Mark, loaded: bool) -> tuple[Spell, Mark]:
        answers = 0.0
        if loaded:
            answers = self.load()
        else:
            time.sleep(self.seconds)
        end = self.mark()
        elapsed = end.time - start.time
        rate = (end.hashes - start.hashes) / elapsed
        return Spell(rate, (end.supervisor_s - start.supervisor_s) / elapsed, answers), end


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--algo", default="quark")
    parser.add_argument("--seconds", type=float, default=1.9, help="of each spell, under 10")
    parser.add_argument("--pairs", type=int, default=3, help="of a quiet and a loaded spell")
    options = parser.parse_args()
    print(run(RELEASE, "devices", "--backend", options.backend, "-d", 0, check=True).stdout, end="")

    port = free_port()
    spells: dict[bool, list[Spell]] = {False: [], True: []}
    with Pool(difficulty=MULTIPLIERS.get(options.algo, 1), check_hash=False) as pool:
        flags = ["-a", options.algo, "-o", pool.url, "-u", "me", "--backend", options.backend, "-d", 0]
        with Miner(RELEASE, *flags, config=f"[api]\nlisten = {port}\n") as miner:
            benchmark = Benchmark(miner, port, options.seconds)
            wait_for(lambda: is_listening(port) and benchmark.hashes(), 120)
            time.sleep(1)
            mark = benchmark.mark()
            for pair in range(options.pairs):
                for loaded in (pair % 2 == 1, pair % 2 == 0):
                    spell, mark = benchmark.spell(mark, loaded)
                    spells[loaded].append(spell)

    rates = {loaded: [spell.rate for spell in some] for loaded, some in spells.items()}
    for loaded, name in [(False, "quiet"), (True, "loaded")]:
        load = statistics.mean(spell.supervisor_load for spell in spells[loaded])
        spread = (max(rates[loaded]) - min(rates[loaded])) / statistics.mean(rates[loaded])
        mean = statistics.mean(rates[loaded])
        print(f"{name:<8}{mean:.5g} a second, spread {spread:.2%}; supervisor {load:.1%} of a core")
    answers = min(spell.answers_a_second for spell in spells[True])
    cost = 1 - statistics.mean(rates[True]) / statistics.mean(rates[False])
    print(f"served  {answers:.0f} requests a second or more, beside {STALLED_CLIENTS} stalled clients")
    print(f"cost    {cost:.2%} of the rate")
    sys.exit(cost >= 0.01 or answers < 0.95 * REQUESTS_A_SECOND)


if __name__ == "__main__":
    main()
