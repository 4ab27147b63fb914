"""XelisHash on a real card."""

import time

import pytest

from harness.gpu_tests import check_kernels
from harness.miner import RELEASE, Miner, run
from harness.vectors import records
from harness.xelis import XelisPool


def scan(work, target, start, count, backend="cuda"):
    flags = ["--target", f"{target:064x}", "--start", start, "--count", count, "--backend", backend]
    result = run(RELEASE, "scan", "-a", "xelishash3", work, *flags)
    assert result.returncode == 0, result.stderr
    return [int(line) for line in result.stdout.split()]


def test_kernels():
    check_kernels("Xelis*:*/xelishash3_*")


# The kernels have no shared memory and no barriers, which is all that the other two tools look at.
@pytest.mark.parametrize("tool", ["memcheck", "initcheck"])
def test_kernels_under_compute_sanitizer(tool):
    check_kernels("*BatchSize/xelishash3_whole_card:*Apart/xelishash3_one_block", sanitizer_tool=tool)


@pytest.mark.parametrize("kind", ["hash", "real"])
def test_scan_finds_the_vectors(kind):
    for record in records("xelishash3", kind):
        nonce = int(record["input"][80:96], 16)
        assert scan(record["input"], int(record["hash"], 16), nonce, 1) == [nonce]


def test_scan_equals_the_references():
    search = (bytes(range(112)).hex(), 2**254, 2**32 - 200, 500)
    expected = scan(*search, "cpu")
    assert scan(*search) == expected
    assert len(expected) > 80


def test_mines_through_new_blocks_and_jobs():
    with (
        XelisPool(2000) as pool,
        Miner(RELEASE, "-a", "xelishash3", "-o", pool.url, "-u", "me", "-d", 0) as miner,
    ):
        pool.wait_for_shares(1)
        for _ in range(2):
            pool.wait_for_shares(2, pool.new_block())
        # Jobs that come faster than batches end, and void none.
        before = len(pool.shares)
        deadline = time.monotonic() + 30
        while len(pool.shares) < before + 20 and time.monotonic() < deadline:
            pool.notify()
            time.sleep(0.15)
        assert len(pool.shares) >= before + 20
        card = miner.card()
        assert (card["wrong"], card["restarts"]) == (0, 0)


def test_a_card_is_not_blamed_when_blocks_come_faster_than_batches_end():
    flags = ["-a", "xelishash3", "-u", "me", "-d", 0]
    with (
        XelisPool(2000, check_hash=False) as pool,
        Miner(RELEASE, *flags, "-o", pool.url, config="[watchdog]\nslow_s = 2\n") as miner,
    ):
        for _ in range(4):
            pool.wait_for_shares(1)
        for _ in range(70):
            pool.new_block()
            time.sleep(0.05)
        pool.wait_for_shares(1, pool.new_block())
        assert miner.card()["restarts"] == 0, miner.log
