"""Measures what a change of KawPow's program costs, on device 0 against a loopback pool.

The pool moves between two programs several times a second. As their rates differ, the hashes that are missing
are counted against the same two, each mined steadily.
"""

import time

from harness.dag_pools import DagPool
from harness.miner import RELEASE, Miner, wait_for

HEIGHTS = (0, 3)
CHANGES = 40
SECONDS_BETWEEN = 0.1


def reading(miner: Miner) -> tuple[float, int]:
    """Taken as a report of progress arrives, so that the time and the count belong together."""
    before = miner.card()["hashes"]
    status = wait_for(lambda: (now := miner.status())["devices"][0]["hashes"] != before and now)
    return status["uptime_s"], status["devices"][0]["hashes"]


def main() -> None:
    with (
        DagPool("kawpow", hashes_per_share=1e8) as pool,
        Miner(RELEASE, "-a", "kawpow", "-o", pool.url, "-u", "me", "-d", 0) as miner,
    ):
        pool.wait_for_shares(1)

        def rate_through(heights: list[int]) -> float:
            pool.move_to(heights[0])
            time.sleep(0.5)
            started, first = reading(miner)
            for height in heights:
                pool.move_to(height)
                time.sleep(SECONDS_BETWEEN)
            ended, last = reading(miner)
            return (last - first) / (ended - started)

        steady = sum(rate_through([height] * CHANGES) for height in HEIGHTS) / len(HEIGHTS)
        changing = rate_through([*HEIGHTS] * (CHANGES // 2))
        lost_ms = 1e3 * SECONDS_BETWEEN * (1 - changing / steady)
        print(f"{miner.card()['name']}: {steady / 1e6:.1f} MH/s; a change of program loses {lost_ms:.1f} ms")


if __name__ == "__main__":
    main()
