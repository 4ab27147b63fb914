"""The status, incidents and webhook, and a host whose disk or clock goes wrong."""

import json
import os
import re
import signal
import time

import pytest

from harness.clock import FakeClock
from harness.miner import RELEASE, run, wait_for
from harness.record import Webhook
from harness.rig import UNPRIVILEGED, pool_section


def test_the_status_is_one_screen(pool, rig, nvml):
    nvml.set(1, temp_c=64, watts=150)
    miner = rig.start(pool_section(pool.url), "-d", "0,1")
    wait_for(lambda: miner.status()["watts"] == 270 and miner.card(1)["efficiency"])
    wait_for(lambda: miner.status()["pools"][0]["credited_rate"])
    card = miner.card(1)
    assert card["efficiency"] == pytest.approx(card["rate"] / 150)
    head, _, pool_line, _, heading, _, row = miner.command("status").stdout.splitlines()
    assert "mining sha256d at " in head and "270 W" in head
    assert re.search(r"H/s measured, .*H/s credited$", pool_line)
    assert heading.split()[-4:] == ["temp", "fan", "power", "efficiency"]
    assert re.search(r"Stand-in GeForce +mining .* 64 C +\d+% +150 W .*H/J$", row)


def test_bench_gives_each_cards_watts_and_sets_nothing(nvml):
    nvml.set(1, watts=150)
    flags = ["-a", "sha256d", "--backend", "cpu", "-d", "1,0", "--seconds", 3, "--json"]
    result = run(RELEASE, "bench", *flags, env={**os.environ, **nvml.environment})
    assert {row["device"]: row["watts"] for row in json.loads(result.stdout)} == {0: 120, 1: 150}
    assert nvml.calls() == nvml.holders() == []


def test_the_credited_rate_is_the_work_that_accepted_shares_stand_for(pool, rig):
    miner = rig.start(pool_section(pool.url), "-i", 12)
    miner.wait_until_mining(0)
    started = time.monotonic()
    time.sleep(4)
    status = miner.status()
    expected = 500 * status["accepted"] / (time.monotonic() - started)
    assert status["pools"][0]["credited_rate"] == pytest.approx(expected, rel=0.4)


def test_pause_idles_the_cards_and_is_no_fault(pool, rig):
    miner = rig.start(rig.config(pool_section(pool.url), "stall_s = 2"))
    # The rate is 0 until the worker's second report, and again once it has handed back all its work.
    wait_for(lambda: miner.card()["rate"] > 0)
    assert miner.command("pause").stdout.startswith("paused")
    wait_for(lambda: miner.card()["rate"] == 0)
    hashes = miner.card()["hashes"]
    pool.notify(work=1)
    time.sleep(2.5)
    assert (miner.status()["state"], miner.card()["state"], miner.card()["hashes"]) == (
        "paused",
        "paused",
        hashes,
    )
    assert miner.command("resume").stdout == "resumed\n"
    assert miner.wait_until_mining(0)[0]["restarts"] == 0
    assert (pool.connections, miner.command("incidents").stdout) == (1, "no incidents\n")


def test_only_the_owner_can_command_the_miner(pool, rig, public_binaries):
    if not UNPRIVILEGED:
        pytest.skip("it takes root to act as another user")
    miner = rig.start(pool_section(pool.url))
    miner.wait_until_mining(0)
    rig.folder.chmod(0o755)
    result = run(public_binaries[RELEASE], "pause", "--socket", miner.socket, user=12345, cwd="/")
    assert (result.returncode, miner.status()["state"]) == (1, "mining")
    assert "Permission denied; ask as the miner's user" in result.stderr


def test_incidents_reach_the_webhook_and_survive_a_power_cut(start_pool, rig, stack):
    webhook = stack.enter_context(Webhook(refusals=1))
    pool = start_pool(accept_login=False)
    alerts = '[rig]\nname = "shed"\n' + webhook.section
    miner = rig.start(pool_section(pool.url) + 'password = "hunter2"\n' + alerts)
    wait_for(lambda: len(webhook.heard) >= 2)
    path, authorization, alert = webhook.heard[1]
    assert webhook.heard[0] == webhook.heard[1]
    assert (path, authorization) == ("/s3cret", None)
    assert (alert["rig"], alert["kind"], alert["subject"]) == ("shed", "pool", "pool main")
    assert abs(alert["time"] - time.time()) < 60
    assert "answered with status 503" in miner.log
    assert not re.search("s3cret|hunter2", miner.log + json.dumps([alert, miner.status(), miner.incidents()]))

    wait_for((rig.state / "incidents").exists)
    miner.process.kill()
    assert "pool main: it refused the login" in run(RELEASE, "incidents", "--state-dir", rig.state).stdout


def test_the_clock_jumping_is_no_fault(pool, rig):
    clock = FakeClock(rig.folder)
    miner = rig.start(pool_section(pool.url), binary=RELEASE, env=clock.environment)
    for to in ["+400d", "-20y"]:
        miner.wait_until_mining(0)
        clock.jump(to)
        time.sleep(1.2)
    card = miner.wait_until_mining(0)[0]
    assert (card["restarts"], pool.connections, miner.incidents()) == (0, 1, [])
    assert miner.status()["uptime_s"] < 600
    os.kill(card["pid"], signal.SIGKILL)
    assert wait_for(miner.incidents)[0]["time"] < time.time() - 19 * 365 * 86400
    miner.wait_until_mining(0, seconds=10)
