"""`hash`, `scan` and pools for Xelis."""

import pytest

from harness.miner import RELEASE, SANITIZED, Miner, run, wait_for
from harness.xelis import XelisPool, pow_hash, with_nonce

WORK = bytes(range(112))


@pytest.mark.parametrize("first", [2**32 - 6, 2**64 - 12])
def test_scan_counts_through_the_whole_nonce(first):
    expected = [nonce for nonce in range(first, first + 12) if pow_hash(with_nonce(WORK, nonce)) <= 2**255]
    flags = ["--target", f"{2**255:064x}", "--start", first, "--count", 12, "--backend", "cpu"]
    result = run(RELEASE, "scan", "-a", "xelishash3", WORK.hex(), *flags, check=True)
    assert [int(line) for line in result.stdout.split()] == expected
    assert 0 < len(expected) < 12


def test_an_input_of_another_length_is_named():
    result = run(SANITIZED, "hash", "-a", "xelishashv3", "00" * 80)
    assert result.returncode == 2
    assert "an input of 112 bytes, and this has 80" in result.stderr


@pytest.mark.parametrize("key_after_login", [False, True])
def test_mines_through_new_blocks_and_a_bad_job(key_after_login):
    with (
        XelisPool(8, key_after_login=key_after_login) as pool,
        Miner(SANITIZED, "-a", "xelis", "-o", pool.url, "-u", "xel:me.rig7", "--backend", "cpu") as miner,
    ):
        pool.wait_for_shares(2)
        pool.job_algorithm = "xel/v2"
        pool.notify()
        miner.wait_for_log("ignored a job whose algorithm is not xel/v3")
        pool.job_algorithm = "xel/v3"
        pool.wait_for_shares(2, pool.new_block())
        pool.send(id=5, method="mining.ping")
        wait_for(lambda: {"id": 5, "method": "mining.pong"} in pool.requests)
        assert miner.card()["wrong"] == 0
    assert pool.requests[1]["params"] == ["xel:me", "rig7", "x"]
    assert {share.rig for share in pool.shares} == {"rig7"}
    assert pool.connections == 1
