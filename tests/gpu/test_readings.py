"""The real NVML, with a config that sets nothing."""

import os
import signal

import pytest

from harness.miner import RELEASE, Miner, is_running, run, wait_for
from harness.pool import Pool, difficulty_for


@pytest.fixture
def pool():
    with Pool(difficulty=difficulty_for(1e8)) as pool:
        yield pool


@pytest.fixture
def miner(pool):
    env = {name: value for name, value in os.environ.items() if name != "ADIT_NVML"}
    with Miner(RELEASE, "-a", "sha256d", "-o", pool.url, "-u", "me", "-d", 0, env=env) as miner:
        pool.wait_for_shares()
        yield miner


def measured_card(miner):
    return wait_for(lambda: (card := miner.status()["devices"][0])["temp_c"] is not None and card)


def test_status_has_the_cards_temperature_and_power(miner):
    card = measured_card(miner)
    assert 5 < card["temp_c"] < 110
    assert 10 < card["watts"] < 1.5 * card["power_limit_w"]
    assert 100 < card["core_clock_mhz"] < 4000
    assert "NVML" not in miner.log


def test_the_memorys_temperature_is_the_one_that_nvidia_smi_shows(miner):
    card = measured_card(miner)
    query = ["-i", card["pci"], "--query-gpu=temperature.memory", "--format=csv,noheader"]
    shown = run("nvidia-smi", *query, check=True).stdout.strip()
    assert card["memory_temp_c"] == (pytest.approx(int(shown), abs=5) if shown.isdigit() else None)
    assert miner.status()["notices"] == miner.incidents() == []


def test_a_worker_that_is_killed_in_mid_batch_comes_back(miner, pool):
    # A card with work always has two batches in flight.
    before = measured_card(miner)
    assert before["state"] == "mining"
    os.kill(before["pid"], signal.SIGKILL)
    wait_for(lambda: miner.log.count("GPU 0: ready") == 2)
    pool.wait_for_shares()
    after = measured_card(miner)
    assert after["pid"] != before["pid"] and (after["restarts"], after["wrong"]) == (1, 0)

    children = miner.children()
    assert len(children) == 2 and miner.stop(2) == 0
    assert not any(map(is_running, children))
