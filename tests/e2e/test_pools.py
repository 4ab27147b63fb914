"""Pools that change, vanish and misbehave. The pool fixture fails a test on any bad or repeated share."""

import json
import signal
import time

import pytest

from harness.clock import FakeClock
from harness.miner import RELEASE, memory_kb, wait_for
from harness.pool import difficulty_for, meets, sha256d
from harness.rig import pool_section


def test_follows_difficulty_and_extranonce(pool, mine):
    miner = mine(pool.url)
    pool.wait_for_shares()
    pool.difficulty *= 4
    pool.wait_for_shares(job=pool.notify())
    pool.extranonce1, pool.extranonce2_size = "010203040506070809", 3
    pool.call("mining.set_extranonce", pool.extranonce1, pool.extranonce2_size)
    pool.wait_for_shares(job=pool.notify())
    assert miner.log.count(": difficulty ") == 1


@pytest.mark.parametrize("extranonce2_size", [0, 1, 4, 8])
def test_the_same_work_is_never_searched_again(extranonce2_size, start_pool, mine):
    pool = start_pool(extranonce1="", extranonce2_size=extranonce2_size)
    miner = mine(pool.url, "-d", "0,1,2")
    wait_for(lambda: all(device["accepted"] for device in miner.status()["devices"]))
    for work in [0, 1, 0, 0]:
        pool.wait_for_shares(job=pool.notify(clean=True, work=work))
    pool.hang_up()
    wait_for(lambda: pool.connections == 2)
    pool.wait_for_shares(20)


@pytest.mark.parametrize("extranonce2_size", [0, 1, 4])
def test_a_restarted_miner_does_not_repeat_itself(extranonce2_size, start_pool, mine):
    pool = start_pool(extranonce2_size=extranonce2_size)
    for _ in range(2):
        miner = mine(pool.url)
        pool.wait_for_shares(20)
        miner.stop()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_nor_with_a_state_folder_whatever_the_clock_says(number, start_pool, rig):
    pool = start_pool(extranonce2_size=0)
    clock = FakeClock(rig.folder)
    clock.jump("2027-01-01 00:00:00")  # and there it stands
    claims, seen = rig.state / "nonces", set()
    for _ in range(3):
        miner = rig.start(pool_section(pool.url), binary=RELEASE, env=clock.environment)
        miner.wait_until_mining(0)
        pool.wait_for_shares(20)
        wait_for(lambda: claims.exists() and claims.read_text() not in seen)
        seen.add(claims.read_text())
        miner.process.send_signal(number)
        miner.process.wait()
        miner.socket.unlink(missing_ok=True)


def test_difficulty_factor(start_pool, mine):
    pool = start_pool(difficulty=difficulty_for(2))
    mine(pool.url, "-f", 1 / 256)
    pool.wait_for_shares(20)
    assert all(meets(sha256d(share.header), difficulty_for(512)) for share in pool.shares)


def test_waits_for_a_pool_that_is_not_there_yet(start_pool, mine, free_port):
    miner = mine(f"stratum+tcp://127.0.0.1:{free_port}")
    miner.wait_for_log("cannot connect")
    time.sleep(1.7)
    assert miner.status()["state"] == "connecting"
    start_pool(port=free_port).wait_for_shares()
    assert miner.log.count("cannot connect") == 1


def test_reconnects_again_and_again(pool, mine):
    mine(pool.url)
    for connection in range(1, 5):
        wait_for(lambda wanted=connection: pool.connections == wanted)
        pool.wait_for_shares()
        pool.hang_up()


def test_a_refused_login_shows_the_pools_words_but_no_password(start_pool, mine):
    pool = start_pool(accept_login=False)
    miner = mine(pool.url, "-p", "hunter2")
    miner.wait_for_log("refused the login: \"no such login: ['wallet', '***']\"")
    assert "hunter2" not in miner.log + json.dumps(miner.status())
    pool.accept_login = True
    pool.wait_for_shares()


@pytest.mark.parametrize(
    ("settings", "key", "complaint"),
    [
        ({"answer_login": False}, "login_timeout_s", "no answer to the login within 1 s"),
        ({"answer_shares": False}, "reply_timeout_s", "no answer to shares for 1 s"),
        ({}, "job_timeout_s", "no job for 1 s"),
    ],
)
def test_leaves_a_silent_pool(settings, key, complaint, start_pool, mine):
    pool = start_pool(**settings)
    mine(pool.url, keys=f"[network]\n{key} = 1").wait_for_log(complaint)
    wait_for(lambda: pool.connections >= 2)


def test_uses_a_spare_pool_and_goes_back(start_pool, mine, free_port):
    spare = start_pool(check_hash=False, difficulty=difficulty_for(50))
    keys = f'[[pool]]\nurl = "{spare.url}"\nuser = "wallet"\nalgo = "quark"\n[network]\nfailback_s = 1'
    miner = mine(f"stratum+tcp://127.0.0.1:{free_port}", keys=keys)
    spare.wait_for_shares()
    assert miner.status()["algo"] == "quark"
    best = start_pool(port=free_port)
    best.wait_for_shares()
    assert [pool["state"] for pool in miner.status()["pools"]] == ["mining", "standby"]
    best.close()
    spare.wait_for_shares()


def test_garbage_is_named_once_and_mining_goes_on(pool, mine):
    miner = mine(pool.url)
    pool.wait_for_shares()
    for _ in range(20):
        pool.send_bytes(b'{"id":\n\xff\x00\n' + b"[" * 10000 + b"\n")
        pool.call("mining.set_difficulty", 0)
        pool.call("mining.set_difficulty", -3)
        pool.call("mining.notify", "odd", "00" * 32, "abc", "", [], "20000000", "1703a30c", "6b2e4bbb", True)
        pool.call("mining.notify", 1, 2, 3)
    pool.call("client.show_message", "hello\n\x1b[31mforged line")
    miner.wait_for_log('says "hello??[31mforged line"')
    pool.wait_for_shares()
    warnings = [line.split("warning: ")[1] for line in miner.log.splitlines() if "warning: " in line]
    assert len(warnings) == len(set(warnings)) == 5
    assert pool.connections == 1


def test_an_endless_line_costs_a_reconnect(pool, mine):
    miner = mine(pool.url)
    pool.wait_for_shares()
    pool.send_bytes(b"x" * 20_000_000)
    miner.wait_for_log("a line of more than 256 KB")
    wait_for(lambda: pool.connections == 2)
    pool.wait_for_shares()


def test_floods_do_not_grow_the_miner(start_pool, mine):
    pool = start_pool(extranonce2_size=2)
    miner = mine(pool.url, binary=RELEASE)
    pool.wait_for_shares()
    for work in range(400):
        pool.notify(work=work)
        time.sleep(0.007)
    assert pool.connections == 1
    for _ in range(5):
        pool.send_bytes(b"[" + b"0," * 130_000 + b"0]\n")
    for work in range(20000):
        if pool.connections == 1:
            pool.notify(work=work)
    miner.wait_for_log("more than 1000 messages in a second")
    wait_for(lambda: pool.connections >= 2)
    pool.wait_for_shares()
    assert memory_kb(miner.process.pid, "Anonymous") < 20_000


def test_a_target_that_half_of_all_hashes_meet(start_pool, mine):
    pool = start_pool(difficulty=difficulty_for(2), answer_shares=False)
    miner = mine(pool.url)
    wait_for(lambda: miner.status()["unsent"] > 0)
    wait_for(lambda: len(pool.shares) >= 128)
    assert len(pool.shares) == 128
