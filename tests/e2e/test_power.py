"""The rig's cap and the schedule. The stand-in's two cards take 100 to 350 W, and 250 by default."""

from datetime import datetime

import pytest

from harness.clock import FakeClock
from harness.miner import RELEASE, wait_for
from harness.nvml import NOT_SUPPORTED
from harness.ports import fetch, free_port, metrics
from harness.rig import pool_section

BOTH = ["-d", "0,1"]


@pytest.fixture
def capped(pool):
    return lambda watts, more="": f"{pool_section(pool.url)}[power]\ncap_w = {watts}\n{more}"


def wait_for_limits(nvml, *limits):
    wait_for(lambda: tuple(nvml.settings(card).get("power_limit_w") for card in (0, 1)) == limits)


def reload(miner, config):
    miner.config.write_text(config)
    assert miner.command("reload").returncode == 0


def test_the_cap_is_shared_out_and_follows_reloads(rig, nvml, pool, capped):
    miner = rig.start(capped(400), *BOTH)
    wait_for_limits(nvml, 200, 200)
    miner.wait_until_mining(0, 1)
    assert ", capped at 400 W; " in miner.command("status").stdout

    own_limit = "[[gpu]]\nmatch = 1\npower_limit_w = 150\n"
    reload(miner, capped(300, own_limit))
    wait_for_limits(nvml, 175, 125)
    miner.wait_until_mining(0, 1)

    reload(miner, capped(180, own_limit))
    wait_for_limits(nvml, 180, 100)
    miner.wait_until_mining(0)
    assert miner.card(1)["state"] == "paused"
    assert "! card 1 is paused by the power cap, as there is no room" in miner.command("status").stdout

    reload(miner, pool_section(pool.url) + own_limit)
    wait_for_limits(nvml, None, 150)
    miner.wait_until_mining(0, 1)
    assert miner.incidents() == [] and miner.status()["notices"] == []


def test_without_root_only_the_cards_that_fit_mine(rig, nvml, capped):
    nvml.deny_setters()
    miner = rig.start(capped(400), *BOTH)
    miner.wait_for_log("cannot set power_limit_w")
    miner.wait_until_mining(0)
    held = wait_for(lambda: (card := miner.card(1))["state"] == "paused" and card)
    assert held["hashes"] == 0 and "has not confirmed" in held["hold"]

    reload(miner, capped(500))
    miner.wait_until_mining(0, 1)


def test_a_card_whose_limit_is_unknown_waits_and_a_lost_one_leaves_its_share(rig, nvml, capped):
    nvml.fail("nvmlDeviceGetPowerManagementLimit", NOT_SUPPORTED)
    miner = rig.start(capped(300), *BOTH)
    wait_for_limits(nvml, 150, 150)
    wait_for(lambda: [card["state"] for card in miner.status()["devices"]] == ["paused", "paused"])
    assert wait_for(lambda: (status := miner.status())["state"] == "idle" and status)["accepted"] == 0
    assert miner.card(0)["hold"] == "its power limit cannot be read"

    nvml.fix("nvmlDeviceGetPowerManagementLimit")
    miner.wait_until_mining(0, 1)
    nvml.set(1, health="lost")
    wait_for(lambda: nvml.settings(0) == {})
    miner.wait_until_mining(0)


def test_the_schedule_goes_by_local_time_through_a_night_when_the_clocks_change(rig, nvml, pool):
    port = free_port()
    clock = FakeClock(rig.folder)

    def go_to(local):
        clock.set(datetime.fromisoformat(local))

    go_to("2026-03-28 21:30+01:00")
    schedule = f"""{pool_section(pool.url)}
        [rig]
        timezone = "Europe/Berlin"
        [api]
        listen = {port}
        [[schedule]]
        days = "sat"
        from = "22:00"
        to = "03:30"
        pause = true
        [[schedule]]
        days = "sun"
        from = "03:00"
        to = "06:00"
        cap_w = 300"""
    miner = rig.start(schedule, *BOTH, binary=RELEASE, env=clock.environment)
    miner.wait_until_mining(0, 1)
    assert nvml.calls() == []

    go_to("2026-03-29 00:30+01:00")
    wait_for(lambda: miner.status()["state"] == "paused")
    assert miner.command("resume").stdout == "resumed, but the schedule still pauses it\n"
    health = fetch(port, "/healthz")
    assert health.status == 200 and health.text.startswith("paused by the schedule; ")
    assert [card["state"] for card in miner.status()["devices"]] == ["paused", "paused"]

    # By winter time this would be 02:40, and still in the pause.
    go_to("2026-03-29 03:40+02:00")
    wait_for_limits(nvml, 150, 150)
    miner.wait_until_mining(0, 1)
    samples = metrics(port)
    assert (samples['adit_schedule_state{state="cap"}'], samples["adit_power_cap_watts"]) == (1, 300)

    miner.command("pause")
    go_to("2026-03-29 06:00:01+02:00")
    wait_for_limits(nvml, None, None)
    assert miner.status()["state"] == "paused"
    miner.command("resume")
    miner.wait_until_mining(0, 1)
    assert (pool.connections, miner.incidents()) == (1, [])
