"""Spare pools and groups. The pool fixture fails a test on any bad or repeated share."""

import threading
import time

import pytest

from harness.equihash import EquihashPool
from harness.miner import wait_for
from harness.pool import difficulty_for
from harness.record import incidents_of, notices, wait_for_no_notice, wait_for_notice
from harness.rig import pool_section


def pool_states(miner):
    return [pool["state"] for pool in miner.status()["pools"]]


@pytest.mark.parametrize(
    ("setting", "key", "complaint"),
    [
        ("accept_login", "", "refused the login"),
        ("answer_login", "login_timeout_s = 2", "no answer to the login within 2 s"),
        ("answer_shares", "reply_timeout_s = 2", "no answer to shares for 2 s"),
        ("accept_shares", "max_rejects = 5", 'shares in a row, the last with "not today"'),
    ],
)
def test_moves_on_and_comes_back(setting, key, complaint, start_pool, rig):
    best, spare = start_pool(**{setting: False}), start_pool()
    miner = rig.start(
        f"{pool_section(best.url)}{pool_section(spare.url, 'spare')}[network]\nfailback_s = 1\n{key}"
    )
    miner.wait_for_log(complaint)
    wait_for(lambda: spare.shares, 10)
    assert complaint in miner.incidents()[0]["text"]
    setattr(best, setting, True)
    wait_for(lambda: miner.status()["pools"][0]["accepted"] and pool_states(miner) == ["mining", "standby"])


def test_a_pool_that_went_silent_does_not_win_the_cards_back_at_once(start_pool, rig):
    best, spare = start_pool(), start_pool()
    miner = rig.start(
        f"{pool_section(best.url)}{pool_section(spare.url, 'spare')}[network]\njob_timeout_s = 2"
    )
    miner.wait_for_log("pool main: no job for 2 s")
    wait_for(lambda: spare.connections, 10)
    for _ in range(4):
        time.sleep(0.4)
        spare.notify()
    assert (best.connections, pool_states(miner)) == (1, ["down", "mining"])


def test_probing_a_better_pool_stops_no_work(start_pool, rig):
    best, spare = start_pool(accept_login=False), start_pool()
    miner = rig.start(f"{pool_section(best.url)}{pool_section(spare.url, 'spare')}[network]\nfailback_s = 1")
    miner.wait_until_mining(0)
    probes = best.connections
    while best.connections < probes + 2:
        assert miner.status()["state"] == "mining"
    assert spare.connections == 1


def test_groups_mine_their_own_pools_with_their_own_settings(start_pool, rig, nvml):
    first, second = start_pool(), start_pool(check_hash=False, difficulty=difficulty_for(50))
    miner = rig.start(
        f"""{pool_section(first.url, "first")}{pool_section(second.url, "second", "quark")}
        [[gpu]]
        match = "{nvml.pci[1]}"
        pools = ["second", "first"]
        [[gpu]]
        algo = "quark"
        power_limit_w = 150""",
        "-d",
        "0,1",
    )
    wait_for(lambda: [card["algo"] for card in miner.status()["devices"]] == ["sha256d", "quark"])
    miner.wait_until_mining(0, 1)
    wait_for(lambda: [nvml.settings(card) for card in (0, 1)] == [{}, {"power_limit_w": 150}])
    status = miner.status()
    assert [pool["rate"] for pool in status["pools"]] == [card["rate"] for card in status["devices"]]
    assert " and sha256d at " in miner.command("status").stdout.splitlines()[0]

    second.close()
    wait_for(lambda: pool_states(miner) == ["mining", "down"] and miner.card(1)["state"] != "mining")
    assert miner.card(0)["state"] == "mining"


def with_spare(best, spare, algo="sha256d", network=""):
    return f"{pool_section(best.url, algo=algo)}{pool_section(spare.url, 'spare')}[network]\n{network}"


def assert_the_spare_keeps_the_cards(miner, best, spare):
    wait_for_notice(miner, "mining at the backup pool spare, in place of pool main")
    connections = best.connections
    spare.wait_for_shares()
    time.sleep(3)
    assert (pool_states(miner), best.connections) == (["down", "mining"], connections)


@pytest.mark.parametrize("setting", ["accept_shares", "answer_shares"])
def test_a_pool_that_pays_nothing_cannot_hide_that_by_hanging_up(setting, start_pool, rig):
    best, spare = start_pool(**{setting: False}), start_pool()
    best.after_job = lambda: threading.Timer(1.5, best.hang_up).start()
    miner = rig.start(with_spare(best, spare, network="max_rejects = 100000"))
    miner.wait_for_log("its connections keep ending with no share accepted")
    assert best.connections <= 3
    assert_the_spare_keeps_the_cards(miner, best, spare)


@pytest.mark.parametrize("wait_s", [0, 30])
def test_a_pool_that_sends_a_job_and_then_the_miner_away(wait_s, start_pool, rig):
    best, spare = start_pool(answer_shares=False), start_pool()
    best.after_job = lambda: threading.Timer(0.2, best.call, ["client.reconnect", None, None, wait_s]).start()
    assert_the_spare_keeps_the_cards(rig.start(with_spare(best, spare)), best, spare)


def test_cards_whose_nonces_run_out_say_so_and_go_to_a_spare(stack, start_pool, rig):
    best, spare = stack.enter_context(EquihashPool(extranonce1="ab" * 31)), start_pool()
    miner = rig.start(pool_section(best.url, algo="equihash_48_5"))
    wait_for_notice(miner, "the job of pool main has no nonces left")
    assert (miner.status()["state"], best.connections) == ("idle", 1)

    miner.config.write_text(with_spare(best, spare, "equihash_48_5"))
    assert miner.command("reload").returncode == 0
    assert_the_spare_keeps_the_cards(miner, best, spare)
    assert "its jobs have too few nonces" in notices(miner)[0]
    assert incidents_of(miner, "no_nonces")[0]["duration_s"] >= 1.5


def test_time_with_no_pool_and_on_a_spare_is_recorded(start_pool, rig):
    best, spare = start_pool(accept_login=False), start_pool(accept_login=False)
    miner = rig.start(with_spare(best, spare, network="failback_s = 1"))
    wait_for_notice(miner, "no pool has work, so the cards are idle; pool main: it refused the login")
    spare.accept_login = True
    wait_for_notice(miner, "mining at the backup")
    assert len(notices(miner)) == 1 and incidents_of(miner, "spare")[0]["ongoing"]
    best.accept_login = True
    wait_for_no_notice(miner)

    (idle,), (on_spare,) = incidents_of(miner, "no_pool"), incidents_of(miner, "spare")
    assert idle["end_time"] == pytest.approx(on_spare["time"], abs=2)
    for each in (idle, on_spare):
        assert 1.5 <= each["duration_s"] == pytest.approx(each["end_time"] - each["time"], abs=1.5)
    assert "in place of pool main (until " in miner.command("incidents").stdout
