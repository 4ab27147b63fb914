"""Heat, and the settings that a card is given. Most of it must hold with no key in the config."""

import os
import signal
import time

import pytest

from harness.dag_pools import DagPool
from harness.miner import RELEASE, run, wait_for
from harness.record import incidents_of, notices, wait_for_no_notice, wait_for_notice
from harness.rig import pool_section


@pytest.fixture
def start(pool, rig):
    def start_with(keys=""):
        miner = rig.start(pool_section(pool.url) + (f"[[gpu]]\n{keys}\n" if keys else ""))
        wait_for(lambda: miner.card()["temp_c"])
        return miner

    return start_with


def state_at(miner, nvml, **temperatures):
    """The card's state once the miner has read these."""
    nvml.set(0, **temperatures)
    wait_for(lambda: temperatures.items() <= miner.card().items())
    wait_for(lambda: miner.card()["state"] in ("hot", "mining"))
    return miner.card()["state"]


def wait_for_fans(nvml, percent):
    wait_for(lambda: nvml.settings(0).get("fan_percent") == percent)


@pytest.mark.parametrize(
    ("slowdown_c", "keys", "stop_c", "resume_c"),
    [
        (95, "", 90, 75),
        (88, "", 86, 71),
        (0, "", 90, 75),
        (95, "stop_temp_c = 85\nresume_temp_c = 60", 85, 60),
    ],
)
def test_a_hot_card_pauses_and_that_is_no_fault(slowdown_c, keys, stop_c, resume_c, start, nvml):
    nvml.set(0, slowdown_temp_c=slowdown_c)
    miner = start(keys)
    assert state_at(miner, nvml, temp_c=stop_c - 1) == "mining"
    assert state_at(miner, nvml, temp_c=stop_c) == "hot"
    assert notices(miner) == [f"card 0 is too hot, and is paused until it is down to {resume_c} C"]
    assert state_at(miner, nvml, temp_c=resume_c + 1) == "hot"
    wait_for(lambda: miner.card()["rate"] == 0)
    assert state_at(miner, nvml, temp_c=resume_c) == "mining"

    assert (notices(miner), miner.card()["restarts"]) == ([], 0)
    (pause,) = miner.incidents()
    assert (pause["kind"], pause["ongoing"]) == ("hot", False)
    assert pause["text"] == f"it has reached {stop_c} C; pausing it until it is down to {resume_c} C"
    assert 1 < pause["duration_s"] == pytest.approx(pause["end_time"] - pause["time"], abs=1.5)


def test_only_off_ends_the_pause_of_a_hot_card(start, nvml, pool):
    miner = start("stop_temp_c = 80")
    assert state_at(miner, nvml, temp_c=85) == "hot"
    assert miner.command("apply", "-", "-c", miner.config, input=pool_section(pool.url)).returncode == 0
    miner.command("resume")
    assert state_at(miner, nvml, temp_c=84) == "hot"

    miner.config.write_text(pool_section(pool.url) + '[[gpu]]\nstop_temp_c = " Off"')
    assert miner.command("reload").returncode == 0
    assert state_at(miner, nvml, temp_c=105) == "mining"


def test_hot_memory_pauses_a_card_with_a_cool_core(start, nvml):
    miner = start("fan_percent = 50")
    assert miner.card()["memory_temp_c"] is None
    assert state_at(miner, nvml, memory_temp_c=104) == "mining"
    wait_for_fans(nvml, 100)
    assert state_at(miner, nvml, memory_temp_c=105) == "hot"
    assert "55 C, memory 105 C" in miner.command("status").stdout
    assert "its memory has reached 105 C" in miner.incidents()[0]["text"]

    nvml.set(0, memory_temp_c=-1)
    wait_for_notice(miner, "a temperature of card 0 cannot be read")
    wait_for_fans(nvml, None)
    assert miner.card()["state"] == "hot"
    assert state_at(miner, nvml, memory_temp_c=90) == "mining"
    wait_for_fans(nvml, 50)


@pytest.mark.parametrize(
    "keys", ["fan_percent = 50", 'fan_percent = 50\nstop_temp_c = "off"', "target_temp_c = 95"]
)
def test_fans_give_way_before_the_pause(keys, start, nvml):
    miner = start(keys)
    wait_for(lambda: nvml.settings(0).get("fan_percent") in range(51))
    assert state_at(miner, nvml, temp_c=89) == "mining"
    wait_for_fans(nvml, 100)
    nvml.set(0, temp_c=60)
    wait_for(lambda: nvml.settings(0)["fan_percent"] in range(100))


def test_a_card_that_was_hot_stays_paused_without_its_temperature(start, nvml):
    miner = start("fan_percent = 50")
    assert state_at(miner, nvml, temp_c=95) == "hot"
    nvml.hide_temperature(0)
    nvml.set(0, temp_c=50)
    wait_for_notice(miner, "a temperature of card 0 cannot be read")
    wait_for_fans(nvml, None)
    assert miner.card()["state"] == "hot"

    nvml.hide_temperature(0, False)
    miner.wait_until_mining(0)
    wait_for_no_notice(miner)
    wait_for_fans(nvml, 50)
    assert incidents_of(miner, "hardware")[0]["duration_s"] >= 3


def test_a_cool_card_mines_on_without_its_temperature_and_says_so(pool, rig, nvml):
    nvml.hide_temperature(0)
    miner = rig.start(pool_section(pool.url) + "[[gpu]]\nfan_percent = 50")
    wait_for_notice(miner, "a temperature of card 0 cannot be read")
    miner.wait_until_mining(0)
    assert nvml.calls() == []


def test_a_bench_ends_on_a_hot_card(nvml):
    nvml.set(0, temp_c=90)
    flags = ["-a", "sha256d", "--backend", "cpu", "--seconds", 60]
    result = run(RELEASE, "bench", *flags, env={**os.environ, **nvml.environment})
    assert result.returncode == 1 and "too hot to go on, at 90 C" in result.stderr


def test_the_memory_clock_is_locked_and_set_free(start, nvml, pool):
    miner = start("memory_clock_mhz = 810")
    wait_for(lambda: miner.card()["memory_clock_mhz"] == 810)
    too_fast = pool_section(pool.url) + "[[gpu]]\nmemory_clock_mhz = 9000"
    assert (
        "memory_clock_mhz: must be from 1 to 7000"
        in miner.command("apply", "-", "-c", miner.config, input=too_fast).stderr
    )
    miner.stop()
    assert nvml.settings(0) == {}


def test_a_pattern_that_takes_in_two_models_earns_a_warning(pool, rig, nvml):
    nvml.set(0, name="NVIDIA GeForce RTX 3060")
    nvml.set(1, name="NVIDIA GeForce RTX 3060 Ti")
    config = pool_section(pool.url) + '[[gpu]]\nmatch = "3060"\ncore_offset_mhz = 100\n'
    miner = rig.start(config, "-d", "0,1")
    warning = (
        "gpu.match: '3060' takes in different models: NVIDIA GeForce RTX 3060, NVIDIA GeForce RTX 3060 Ti"
    )
    miner.wait_for_log(warning)
    assert warning in miner.command("reload").stderr
    for match in ["3060 Ti", "all"]:
        assert (
            miner.command(
                "apply", "-", "-c", miner.config, input=config.replace('"3060"', f'"{match}"')
            ).stderr
            == ""
        )


@pytest.mark.slow
def test_no_dataset_is_built_under_a_memory_overclock(stack, rig, nvml):
    pool = stack.enter_context(DagPool("kawpow"))
    config = (
        pool_section(pool.url, algo="kawpow") + "[[gpu]]\nmemory_offset_mhz = 1000\ncore_offset_mhz = 100\n"
    )
    miner = rig.start(config, binary=RELEASE)
    overclocked = {"core_offset_mhz": 100, "memory_offset_mhz": 1000}
    miner.wait_until_mining(0, seconds=90)
    wait_for(lambda: nvml.settings(0) == overclocked)

    nvml.hang("nvmlDeviceSetClockOffsets", 0)
    job = pool.move_to(7500)
    wait_for(nvml.hanging, 90)
    time.sleep(3)
    assert not any(share.job is job for share in pool.shares)

    # Held still, the worker is in mid-build for as long as the test likes.
    os.kill(worker := miner.card()["pid"], signal.SIGSTOP)
    nvml.fix("nvmlDeviceSetClockOffsets", 0)
    wait_for(lambda: nvml.settings(0) == {"core_offset_mhz": 100})
    time.sleep(2)
    assert nvml.settings(0) == {"core_offset_mhz": 100}
    os.kill(worker, signal.SIGCONT)
    pool.wait_for_shares(1, job)
    wait_for(lambda: nvml.settings(0) == overclocked)
