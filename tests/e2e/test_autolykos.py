"""Autolykos 2 from pool to share, on the CPU backend, which holds no table."""

import pytest

from harness import ports
from harness.ergo import GROWTH, TODAY, ErgoPool, scan_record
from harness.miner import RELEASE, SANITIZED, memory_kb, run
from harness.vectors import check_dag_scan, records


@pytest.fixture
def start_pool(stack):
    return lambda **settings: stack.enter_context(ErgoPool(port=ports.free_port(), **settings))


def test_hash_prints_a_real_blocks_hash():
    block = records("autolykos2", "real")[-1]
    flags = ["--height", block["height"], "--nonce", block["nonce"]]
    result = run(SANITIZED, "hash", "-a", "ergo", *flags, block["input"])
    assert result.stdout == block["hash"] + "\n", result.stderr


def test_scan_stays_below_the_target_and_goes_on_into_the_upper_half_of_the_nonce():
    check_dag_scan("autolykos2", scan_record(TODAY, 2**32 - 40, 80), "--backend", "cpu")


def test_mining_follows_the_height_with_no_news_and_little_memory(start_pool, mine):
    pool = start_pool(height=GROWTH - 2)
    miner = mine(pool.url, "-a", "autolykos2", binary=RELEASE)
    pool.wait_for_shares(1)
    for height in (GROWTH - 1, GROWTH, GROWTH - 1, GROWTH, 600_000):
        pool.wait_for_shares(2, pool.move_to(height))
    card = miner.card()
    assert (card["wrong"], card["rejected"], card["restarts"]) == (0, 0, 0)
    assert miner.log.count("building the table") == miner.log.count("that took") == 1, miner.log
    assert [incident for incident in miner.incidents() if incident["kind"] != "start"] == []
    assert all(memory_kb(child, "VmHWM") < 200_000 for child in miner.children())


def test_a_change_of_difficulty_carries_on_the_search(start_pool, mine):
    pool = start_pool(hashes_per_share=20)
    mine(pool.url, "-a", "autolykos2", binary=RELEASE)
    pool.wait_for_shares(2)
    for pool.hashes_per_share in (60, 10):
        pool.wait_for_shares(3, pool.notify())


def test_a_failover_to_a_pool_that_is_a_block_behind_keeps_the_engine(start_pool, mine):
    first, second = start_pool(), start_pool(height=TODAY - 1)
    backup = f'[[pool]]\nurl = "{second.url}"\nuser = "wallet"\nalgo = "autolykos2"'
    miner = mine(first.url, "-a", "autolykos2", keys=backup, binary=RELEASE)
    first.wait_for_shares(1)
    first.close()
    second.wait_for_shares(2)
    assert miner.log.count("building the table") == 1, miner.log


def test_an_absurd_height_is_named_and_the_next_job_is_mined(start_pool, mine):
    pool = start_pool(height=10**12, hashes_per_share=2)
    miner = mine(pool.url, "-a", "autolykos2")
    miner.wait_for_log("a job whose height is no whole number below ten million")
    pool.wait_for_shares(1, pool.move_to(TODAY))
    assert pool.connections == 1
