"""KawPow's relatives, on the CPU backend. The system tests have their vectors of later epochs."""

import pytest

from harness.miner import RELEASE, run, wait_for
from harness.progpow_pools import progpow_pool
from harness.vectors import variant_records


@pytest.mark.parametrize("algorithm", ["firopow", "evrprogpow"])
def test_hash_prints_the_hash_and_the_mix(algorithm):
    known = variant_records(algorithm)[0]
    flags = ["--height", known["height"], "--nonce", known["nonce"]]
    result = run(RELEASE, "hash", "-a", algorithm, *flags, known["input"])
    assert result.stdout == f"{known['hash']}\n{known['mix']}\n", result.stderr


def test_firo_is_mined_through_a_bad_job_and_a_new_program(stack, mine):
    pool = stack.enter_context(progpow_pool("firopow", height=5))
    miner = mine(pool.url, "-a", "firo", binary=RELEASE)
    pool.wait_for_shares(1)
    pool.call("mining.notify", "bad", "11" * 31, "00" * 32, "ff" * 32, True, 6, "1b00ffff")
    pool.wait_for_shares(2, pool.move_to(6))
    pool.check_share(pool.shares[-1])
    assert "ignored a job whose header hash or seed is not 32 bytes" in miner.log
    assert pool.connections == 1


def test_zano_rests_while_its_node_catches_up(stack, mine):
    pool = stack.enter_context(progpow_pool("progpowz", height=49))
    miner = mine(pool.url, "-a", "zano", "-u", "ZxWALLET.rig7", binary=RELEASE)
    pool.wait_for_shares(1)
    assert (pool.requests[0]["params"][0], pool.requests[0]["worker"]) == ("ZxWALLET", "rig7")
    pool.fall_behind()
    wait_for(lambda: miner.card()["state"] == "idle")
    pool.wait_for_shares(2, pool.move_to(50))
    pool.check_share(pool.shares[-1])
    assert pool.connections == 1
