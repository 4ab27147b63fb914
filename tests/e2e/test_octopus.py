"""Octopus on the CPU backend. Each stage's light cache takes seconds, so all of this is in the first two."""

import pytest

from harness.conflux_pool import STAGE_LENGTH, ConfluxPool
from harness.miner import RELEASE, SANITIZED, Miner, run, wait_for
from harness.octopus import FIRST_STAGE_BLOCK, hash_of, scan


def test_hash_gives_a_real_blocks():
    assert hash_of(FIRST_STAGE_BLOCK) == FIRST_STAGE_BLOCK["hash"]


def test_a_hash_has_to_be_strictly_below_the_target():
    digest, nonce = int(FIRST_STAGE_BLOCK["hash"], 16), int(FIRST_STAGE_BLOCK["nonce"])
    assert scan(FIRST_STAGE_BLOCK, digest + 1, nonce - 10, 20, "--backend", "cpu") == [nonce]
    assert scan(FIRST_STAGE_BLOCK, digest, nonce, 1, "--backend", "cpu") == []


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["hash", "--height", 2**29, "--nonce", 0], "536870911"),
        (["scan", "--height", 0, "--target", "0" * 64, "--count", 1], "no hash is below zero"),
    ],
)
def test_bad_arguments(flags, complaint):
    result = run(SANITIZED, *flags, "-a", "octopus", "00" * 32)
    assert result.returncode == 2 and complaint in result.stderr


def test_mining_outlasts_a_bad_job_and_a_refusal_and_enters_the_next_stage():
    with (
        ConfluxPool(height=STAGE_LENGTH - 1, xn="5a") as pool,
        Miner(RELEASE, "-a", "conflux", "-o", pool.url, "-u", "cfx:me.rig", "--backend", "cpu") as miner,
    ):
        pool.wait_for_shares(3)
        pool.move_to(2**40)
        miner.wait_for_log("ignored a job whose height would need a dataset of more than 20 GiB")
        pool.accept_shares = False
        miner.wait_for_log("not today")
        pool.accept_shares = True
        pool.wait_for_shares(3, pool.move_to(STAGE_LENGTH))
        wait_for(lambda: miner.card()["accepted"] >= 3)
        assert (miner.card()["wrong"], pool.connections) == (0, 1)
    assert pool.requests[0]["params"][0] == "cfx:me.rig"
    pool.check_share(pool.shares[-1])
