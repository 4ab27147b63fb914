"""Quantus and Cuckaroo from pool to share, on the CPU backend."""

import pytest

from harness.certificate import Certificate
from harness.login_pools import QuantusPool, TariPool, TariSoloPool
from harness.miner import RELEASE, SANITIZED, Miner, wait_for
from harness.ports import free_port
from harness.rig import pool_section


@pytest.fixture
def start_pool(stack):
    return lambda kind=QuantusPool, **settings: stack.enter_context(kind(port=free_port(), **settings))


@pytest.fixture
def mine(stack):
    """Under the sanitizers, Cuckaroo would take a minute for a share."""

    def start(*pools, keys=""):
        config = "".join(pool_section(pool.url, f"pool {n}", pool.algorithm) for n, pool in enumerate(pools))
        binary = SANITIZED if all(isinstance(pool, QuantusPool) for pool in pools) else RELEASE
        return stack.enter_context(Miner(binary, "--backend", "cpu", config=config + keys))

    return start


@pytest.mark.parametrize(("kind", "unit"), [(QuantusPool, "H/s"), (TariPool, "g/s"), (TariSoloPool, "g/s")])
def test_each_server_accepts_the_shares_of_one_job_after_another(start_pool, mine, kind, unit):
    pool = start_pool(kind)
    miner = mine(pool)
    pool.wait_for_shares(1)
    pool.wait_for_shares(1, pool.notify(clean=True, work=1))
    status = wait_for(lambda: (now := miner.status())["accepted"] >= 2 and now)
    assert (status["algo"], status["unit"], status["rejected"], status["wrong"]) == (
        kind.algorithm,
        unit,
        0,
        0,
    )


def test_a_hash_that_comes_again_under_a_new_id_gives_no_duplicate(start_pool, mine):
    pool = start_pool(job_in_login=False)
    mine(pool)
    wait_for(lambda: pool.requests)
    for _ in range(3):
        pool.wait_for_shares(3, pool.notify(clean=True))


def test_tls(start_pool, mine, tmp_path):
    certificate = Certificate(tmp_path, "pool")
    pool = start_pool(tls=certificate.context)
    mine(pool, keys=f'tls_pin = "{certificate.pin}"')
    pool.wait_for_shares()


def test_failover_from_one_coin_to_the_other_and_back(start_pool, mine):
    best, spare = start_pool(accept_login=False), start_pool(TariPool)
    miner = mine(best, spare, keys="[network]\nfailback_s = 1")
    miner.wait_for_log("invalid address")
    spare.wait_for_shares(1)
    best.accept_login = True
    best.wait_for_shares()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"mining_hash": "11" * 76}, "mining hash is not 32 bytes of hex; check the pool's algorithm"),
        ({"target": "0" * 128}, "target is zero"),
    ],
)
def test_a_bad_job_is_named_and_the_next_is_mined(start_pool, mine, change, complaint):
    pool = start_pool()
    miner = mine(pool)
    pool.wait_for_shares(1)
    pool.notify(clean=True, work=1, **change)
    miner.wait_for_log(complaint)
    pool.wait_for_shares(2, pool.notify(clean=True, work=2))
    assert pool.connections == 1


def test_a_pool_that_rejects_every_sound_share(start_pool, mine):
    miner = mine(start_pool(accept_shares=False))
    miner.wait_for_log("the CPU found them sound, so the coin may have changed its algorithm")
