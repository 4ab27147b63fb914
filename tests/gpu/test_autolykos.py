"""Autolykos 2 on a real card."""

import pytest

from harness.card_memory import CardMemory
from harness.ergo import TODAY, ErgoPool, entries_at, scan_record
from harness.gpu_tests import check_kernels
from harness.miner import RELEASE, Miner
from harness.progpow_pools import progpow_pool
from harness.rig import pool_section
from harness.vectors import check_dag_scan, records

CUDA = ("--backend", "cuda", "--shared-kb", 48)
FIRST_GROWTH = 614_400


def test_kernels():
    check_kernels("Autolykos*")


@pytest.mark.parametrize("tool", ["memcheck", "initcheck"])
def test_kernels_under_compute_sanitizer(tool):
    check_kernels("Autolykos*", sanitizer_tool=tool)


@pytest.mark.parametrize("kind", ["hash", "real"])
def test_scan_finds_each_known_answer_at_a_target_just_above_its_hash(kind):
    for record in records("autolykos2", kind):
        target = f"{int(record['hash'], 16) + 1:064x}"
        scan = {
            "start": int(record["nonce"]) - 20,
            "count": 41,
            "nonces": [record["nonce"]],
            "target": target,
        }
        check_dag_scan("autolykos2", record | scan, *CUDA)


def test_scan_equals_the_references_at_todays_size():
    check_dag_scan("autolykos2", scan_record(TODAY, 2**32 - 300, 600), *CUDA)


@pytest.mark.parametrize("tables", [2, 1])
def test_mining_follows_the_height_both_ways_and_across_a_growth(tables):
    table_bytes = 32 * entries_at(FIRST_GROWTH)
    with CardMemory() as memory:
        memory.leave_at_most(tables * table_bytes + 1200 * 2**20)
        free = memory.free_bytes()
        if free < tables * table_bytes + 2**30:
            pytest.skip("the card has too little memory free")
        with (
            ErgoPool(hashes_per_share=2e7, height=FIRST_GROWTH - 1) as pool,
            Miner(RELEASE, "-a", pool.algorithm, "-o", pool.url, "-u", "me", "-d", 0) as miner,
        ):
            pool.wait_for_shares(1)
            for height in (FIRST_GROWTH, FIRST_GROWTH - 1):
                pool.wait_for_shares(2, pool.move_to(height))
                assert round((free - memory.free_bytes()) / table_bytes) == tables
            card = miner.card()
            assert (card["wrong"], card["restarts"]) == (0, 0)
            assert "the table of block 614400" not in miner.log and miner.log.count("that took") == 1


def test_a_kernel_with_a_stack_runs_after_the_stacks_were_given_up():
    with (
        ErgoPool(hashes_per_share=2e7, height=500_000) as ergo,
        progpow_pool("meowpow", hashes_per_share=2e7) as meowcoin,
    ):
        config = pool_section(ergo.url, "a", "autolykos2") + pool_section(meowcoin.url, "b", "meowpow")
        with Miner(RELEASE, "-d", 0, config=config) as miner:
            ergo.wait_for_shares(1)
            ergo.close()
            meowcoin.wait_for_shares(2)
            card = miner.card()
            assert (card["wrong"], card["restarts"]) == (0, 0)
