"""Faults of one card among two, with the miner and its helper unprivileged."""

import contextlib
import ctypes
import os
import signal
import time

import pytest

from harness.miner import RELEASE, wait_for
from harness.record import incidents_of, notices, wait_for_no_notice, wait_for_notice
from harness.rig import pool_section

OVERCLOCK = "[[gpu]]\ncore_offset_mhz = -100\nmemory_offset_mhz = 1000\n"

# The reference hashes with libcrypto, so this makes one worker's results look wrong.
SPOILER = """
#include <dlfcn.h>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>
extern "C" unsigned char* SHA256(const unsigned char* data, size_t size, unsigned char* digest) {
    static const auto real = reinterpret_cast<decltype(&SHA256)>(dlsym(RTLD_NEXT, "SHA256"));
    real(data, size, digest);
    if (access((getenv("SPOILED") + std::to_string(getpid())).c_str(), F_OK) == 0) memset(digest, 0xff, 32);
    return digest;
}
"""


@pytest.fixture
def start(pool, rig, nvml):
    """Card 0 is the one to fail. Afterwards card 1 must be mining, on its first worker."""
    miners = []

    def start_two(watchdog="", sections="", **options):
        miner = rig.start(rig.config(pool_section(pool.url) + sections, watchdog), "-d", "0,1", **options)
        miners.append(miner)
        wait_for(lambda: miner.card(1)["temp_c"])
        return miner

    yield start_two
    assert miners[-1].wait_until_mining(1)[0]["restarts"] == 0


def kill_worker(miner):
    os.kill(miner.wait_until_mining(0, seconds=10)[0]["pid"], signal.SIGKILL)


def assert_back(miner, complaint):
    miner.wait_for_log(complaint)
    assert miner.wait_until_mining(0, seconds=10)[0]["restarts"] > 0
    assert any(complaint in each["text"] and each["subject"] == "CPU 0" for each in miner.incidents())


def test_takes_every_recovery_step(start, nvml):
    miner = start("restarts = 1\nreset = true\nreboot = true", OVERCLOCK)
    for consequence, offset in [
        ("restarting it", 1000),
        ("halving its overclock", 500),
        ("removing its overclock", 0),
        ("resetting it", 0),
    ]:
        kill_worker(miner)
        assert_back(miner, consequence)
        wait_for(lambda wanted=offset: nvml.settings(0).get("memory_offset_mhz", 0) == wanted)
    wait_for(lambda: nvml.settings(0).get("core_offset_mhz") == -100)
    assert nvml.recoveries() == [("reset", nvml.pci[0])]

    kill_worker(miner)
    wait_for(lambda: nvml.recoveries()[1:] == [("reboot",)])
    assert miner.card(0)["state"] == "failed"
    assert nvml.settings(1) == {"core_offset_mhz": -100, "memory_offset_mhz": 1000}


def test_by_default_a_card_is_disabled_and_tried_again_later(start, nvml):
    miner = start("restarts = 1\nretry_s = 2")
    kill_worker(miner)
    assert_back(miner, "restarting it")
    kill_worker(miner)
    miner.wait_for_log("disabling it for 2 s")
    assert "! card 0 is disabled: its worker was ended by signal 9" in miner.command("status").stdout
    miner.wait_until_mining(0)
    assert nvml.recoveries() == nvml.calls() == []


def test_a_backed_off_overclock_stays_so_until_it_is_changed(start, nvml):
    miner = start("restarts = 1", OVERCLOCK)
    for consequence in ["restarting it", "halving its overclock"]:
        kill_worker(miner)
        assert_back(miner, consequence)
    miner.stop()
    miner = start("", OVERCLOCK)
    wait_for(lambda: nvml.settings(0).get("memory_offset_mhz") == 500)
    assert "card 0 is limited to 50% of its overclock" in miner.command("status").stdout
    miner.config.write_text(miner.config.read_text().replace("= 1000", "= 800"))
    assert miner.command("reload").returncode == 0
    wait_for(lambda: nvml.settings(0)["memory_offset_mhz"] == 800)


def test_a_slow_card(start):
    miner = start("slow_s = 2\nslow_percent = 15", binary=RELEASE)
    pid = miner.wait_until_mining(0)[0]["pid"]
    time.sleep(1.5)
    deadline = time.monotonic() + 30
    with contextlib.suppress(ProcessLookupError):
        while "usually runs at" not in miner.log and time.monotonic() < deadline:
            for number, seconds in [(signal.SIGSTOP, 0.4), (signal.SIGCONT, 0.01)]:
                os.kill(pid, number)
                time.sleep(seconds)
    assert_back(miner, "usually runs at")


def test_wrong_results(start, rig, stand_in):
    library = rig.folder / "spoiler.so"
    library.write_bytes(stand_in(SPOILER).read_bytes())
    miner = start(binary=RELEASE, env={"LD_PRELOAD": str(library), "SPOILED": f"{rig.folder}/spoiled-"})
    (rig.folder / f"spoiled-{miner.wait_until_mining(0)[0]['pid']}").touch()
    assert_back(miner, "3 wrong results in 60 s")
    assert [card["wrong"] > 0 for card in miner.status()["devices"]] == [True, False]


def test_each_xid_gets_the_recovery_that_it_calls_for(start, nvml):
    miner = start("reset = true")
    miner.wait_until_mining(0)
    nvml.raise_xid(0, 43)
    miner.wait_for_log("Xid 43")
    assert miner.card(0)["restarts"] == 0
    nvml.raise_xid(0, 31)
    assert_back(miner, "Xid 31; restarting it")
    assert nvml.recoveries() == []
    nvml.raise_xid(0, 119)
    assert_back(miner, "Xid 119; resetting it")
    assert nvml.recoveries() == [("reset", nvml.pci[0])]


def test_a_reset_that_fails_leads_on_to_a_reboot(start, nvml):
    miner = start("reset = true\nreboot = true")
    miner.config.write_text(miner.config.read_text().replace(nvml.reset_command, "false"))
    nvml.set(0, health="needs_reset")
    wait_for(lambda: nvml.recoveries() == [("reboot",)])
    assert "the reset failed" in miner.log


def test_a_card_that_falls_off_the_bus_costs_a_limited_number_of_reboots(start, nvml):
    for consequence in ["reboot 1 of at most 1", "disabling it"]:
        nvml.set(0, health="healthy")
        miner = start("reboot = true\nmax_reboots = 1")
        nvml.vanish(0)
        miner.wait_for_log(consequence)
        wait_for(nvml.recoveries)
        assert "fallen off the bus" in miner.card(0)["fault"]
        if "reboot" in consequence:
            miner.stop()
    assert nvml.recoveries() == [("reboot",)]
    assert [each["kind"] for each in miner.incidents()] == ["missing", "reboot", "stop", "missing"]


def test_cards_that_are_missing_at_the_start(start, nvml):
    miner = start("reboot = true\nstall_s = 3", "[rig]\nexpected_gpus = 3\n")
    assert miner.status()["missing"] == "only 2 of the 3 expected cards are in use"
    wait_for(lambda: nvml.recoveries() == [("reboot",)])


def test_a_named_card_that_is_missing_stops_no_other(pool, rig):
    miner = rig.start(pool_section(pool.url) + '[rig]\ndevices = [1, "0000:55:00.0"]')
    miner.wait_until_mining(1)
    assert miner.status()["missing"] == "there is no card 0000:55:00.0"


def test_a_worker_that_cannot_be_killed_is_not_replaced(start):
    miner = start("stall_s = 2")
    pid = miner.wait_until_mining(0)[0]["pid"]
    # Its parent hears nothing of its end until the tracer has waited for it.
    ptrace_attach = 16
    if ctypes.CDLL(None).ptrace(ptrace_attach, pid, None, None) != 0:
        pytest.skip("a process cannot be traced here")
    try:
        miner.wait_for_log("cannot be killed; disabling it")
        assert (miner.card(0)["pid"], miner.card(0)["restarts"]) == (pid, 0)
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    wait_for(lambda: miner.card(0)["pid"] == 0)
    assert miner.command("resume").returncode == 0
    miner.wait_until_mining(0)


def test_a_hung_driver_call_holds_up_no_mining(start, nvml):
    miner = start()
    nvml.hang("nvmlDeviceGetPowerUsage", 0)
    wait_for(lambda: any(each["kind"] == "hardware" for each in miner.incidents()))
    assert miner.wait_until_mining(0)[0]["restarts"] == 0
    nvml.fix("nvmlDeviceGetPowerUsage", 0)
    wait_for_no_notice(miner)


def test_a_few_seconds_of_dying_workers_cost_seconds(start):
    miner = start()
    while "disabling it" not in miner.log:
        if pid := miner.card(0)["pid"]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    assert "disabling it for 5 s" in miner.log
    kill_worker(miner)
    miner.wait_for_log("disabling it for 15 s")
    (disabled,) = [each for each in miner.incidents() if each["ongoing"]]
    assert disabled["count"] == 2 and disabled["duration_s"] >= 5


def test_a_stalled_card_shows_no_rate(start):
    miner = start()
    wait_for(lambda: miner.card(0)["rate"] > 0)
    os.kill(pid := miner.card(0)["pid"], signal.SIGSTOP)
    wait_for_notice(miner, "card 0 has work, but finishes no batch")
    status = miner.status()
    assert (status["devices"][0]["rate"], status["rate"]) == (0, status["devices"][1]["rate"])
    os.kill(pid, signal.SIGCONT)
    wait_for_no_notice(miner)


@pytest.mark.parametrize("with_children", [False, True])
def test_a_miner_that_was_stopped_blames_neither_cards_nor_pool(with_children, start, pool):
    miner = start("stall_s = 3\nslow_s = 2\nslow_percent = 5", "[network]\nreply_timeout_s = 3\n")
    miner.wait_until_mining(0, 1)
    pids = [miner.process.pid] + (miner.children() if with_children else [])
    for number, seconds in [(signal.SIGSTOP, 6), (signal.SIGCONT, 1)]:
        for pid in pids:
            os.kill(pid, number)
        time.sleep(seconds)
    assert [card["restarts"] for card in miner.wait_until_mining(0, 1)] == [0, 0]
    assert (miner.incidents(), pool.connections) == ([], 1)


def advise_reboot(nvml):
    for card in (0, 1):
        nvml.set(card, recovery_action=2)
        nvml.raise_xid(card, 154)


def test_a_driver_that_needs_a_reboot_is_one_incident_and_stops_no_card(start, nvml):
    miner = start("restarts = 1\nreset = true", OVERCLOCK)
    advise_reboot(nvml)
    wait_for_notice(miner, "the driver needs a reboot")
    assert [card["restarts"] for card in miner.wait_until_mining(0, 1)] == [0, 0]
    assert [(each["kind"], each["subject"]) for each in miner.incidents()] == [("driver", "rig")]
    assert len(notices(miner)) == 1

    for _ in range(2):
        kill_worker(miner)
        wait_for(lambda: miner.card(0)["state"] != "mining")
    miner.wait_for_log("disabling it")
    assert (miner.card(0)["overclock_percent"], nvml.recoveries()) == (100, [])


def test_a_driver_that_needs_a_reboot_gets_one_where_that_is_allowed(start, nvml):
    miner = start("reboot = true")
    advise_reboot(nvml)
    assert wait_for(nvml.recoveries) == [("reboot",)]
    assert miner.wait_until_mining(0)[0]["restarts"] == 0
    assert len(incidents_of(miner, "driver")) == len(incidents_of(miner, "reboot")) == 1
