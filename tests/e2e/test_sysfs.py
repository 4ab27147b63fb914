"""The sensors and limits of AMD and Intel cards, in a made-up /sys. CPU workers stand for the cards."""

import json
import os
import shutil
import signal

import pytest

from harness.helper import HelperRig
from harness.miner import SANITIZED, Miner, wait_for
from harness.opencl import INTEL, ROCM, StandIn, needs_pocl
from harness.record import notices, wait_for_no_notice, wait_for_notice
from harness.rig import pool_section
from harness.sysfs import MICRO

FIRST, SECOND, THIRD = "0000:03:00.0", "0000:04:00.0", "0000:05:00.0"
NO_NVML = {"ADIT_NVML": "/nonexistent/libnvidia-ml.so.1"}
# Plays the kernel's part in "m 1 MHZ", for clocks of four digits, and in "c".
OVERDRIVE_KERNEL = r"""
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
static thread_local int table = -1;
extern "C" int open(const char* path, int flags, ...) {
    __builtin_va_list more;
    __builtin_va_start(more, flags);
    const int mode = __builtin_va_arg(more, int);
    if (!strstr(path, "pp_od_clk_voltage")) return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    return table = syscall(SYS_openat, AT_FDCWD, path, O_RDWR);
}
extern "C" ssize_t write(int file, const void* command, size_t size) {
    if (file != table) return syscall(SYS_write, file, command, size);
    table = -1;
    char text[4096] = {};
    pread(file, text, sizeof text - 1, 0);
    const char* top = strstr(strstr(text, "OD_MCLK"), "1: ") + 3;
    if (size == 9) pwrite(file, static_cast<const char*>(command) + 4, 4, top - text);
    return size;
}
"""


@pytest.fixture
def helper(stack, sysfs):
    helper = HelperRig(stack)
    helper.env |= sysfs.environment
    return helper


@pytest.fixture
def start(rig, sysfs, pool):
    """With no NVML, on the first cards of the tree."""

    def start(sections="", *flags, cards=1, watchdog=""):
        config = rig.config(pool_section(pool.url) + sections, watchdog)
        devices = ",".join(map(str, range(cards)))
        miner = rig.start(config, "-d", devices, *flags, env=sysfs.environment | NO_NVML)
        wait_for(lambda: all(card["pci"] for card in miner.status()["devices"]))
        return miner

    return start


@pytest.fixture
def start_mixed(rig, sysfs, nvml, pool):
    """The card at FIRST is card 0, since NVML hangs until it has that number. Card 1 is NVIDIA's."""

    def start(sections="", *flags):
        sysfs.add_nvidia(nvml.pci[0])
        nvml.hang("nvmlInit_v2")
        miner = rig.start(pool_section(pool.url) + sections, "-d", "0,1", *flags, env=sysfs.environment)
        wait_for(lambda: miner.card(0)["pci"] == FIRST)
        nvml.fix("nvmlInit_v2")
        wait_for(lambda: miner.card(1)["temp_c"])
        return miner

    return start


def wait_for_files(card, files):
    wait_for(lambda: all(card[name] == str(value) for name, value in files.items()))


def reload(miner, more):
    miner.config.write_text(miner.config.read_text() + more)
    return miner.command("reload")


def test_the_status_has_the_readings_of_each_driver_and_no_word_of_nvml(start, sysfs, stack):
    sysfs.add_amdgpu(FIRST)
    stack.enter_context(sysfs.add_i915(SECOND).drawing(170))
    stack.enter_context(sysfs.add_xe(THIRD).drawing(140))
    miner = start(cards=3)
    miner.wait_until_mining(0, 1, 2)
    wait_for(lambda: [miner.card(n)["watts"] for n in range(3)] == pytest.approx([150, 170, 140], rel=0.1))

    fields = [
        "temp_c",
        "memory_temp_c",
        "fan_percent",
        "fan_rpm",
        "core_clock_mhz",
        "memory_clock_mhz",
        "power_limit_w",
    ]
    assert [[card[name] for name in fields] for card in miner.status()["devices"]] == [
        [55, 70, 40, 1320, 2100, 1000, 200],
        [55, None, None, 1100, 2400, None, 190],
        [55, 70, None, 1100, 2850, None, 190],
    ]
    assert "1100 rpm" in miner.command("status").stdout
    assert (notices(miner), miner.incidents()) == ([], []) and "NVML" not in miner.log


def test_heat_pauses_a_radeon_by_its_edge_or_its_memory(start, sysfs):
    card = sysfs.add_amdgpu(FIRST)
    card["hwmon/temp2_input"] = 100_000
    miner = start()
    miner.wait_until_mining(0)
    for sensor, hot, words in [
        ("temp1", 90, "until it is down to 75 C"),
        ("temp3", 98, "memory is down to 83 C"),
    ]:
        card[f"hwmon/{sensor}_input"] = hot * 1000
        wait_for_notice(miner, words)
        assert miner.card(0)["state"] == "hot"
        card[f"hwmon/{sensor}_input"] = 60_000
        miner.wait_until_mining(0)


def test_on_a_rig_without_nvidia_all_means_all_and_an_exit_undoes_it(start, sysfs):
    radeon, arc = sysfs.add_amdgpu(FIRST), sysfs.add_xe(SECOND)
    for _ in range(2):
        miner = start("[[gpu]]\npower_limit_w = 185\n[[gpu]]\nmatch = 0\nfan_percent = 60\n", cards=2)
        wait_for_files(radeon, {"hwmon/power1_cap": 185 * MICRO, "hwmon/pwm1_enable": 1, "hwmon/pwm1": 153})
        wait_for_files(arc, {"hwmon/power1_max": 185 * MICRO})
        miner.stop()
        wait_for_files(radeon, {"hwmon/power1_cap": 200 * MICRO, "hwmon/pwm1_enable": 2})
        wait_for_files(arc, {"hwmon/power1_max": 190 * MICRO, "hwmon/power1_cap": 380 * MICRO})


def test_fans_are_automatic_while_the_temperature_cannot_be_read(start, sysfs):
    card = sysfs.add_amdgpu(FIRST)
    miner = start("[[gpu]]\nfan_percent = 60\n")
    wait_for_files(card, {"hwmon/pwm1_enable": 1})
    card["hwmon/temp1_input"] = ""
    wait_for_files(card, {"hwmon/pwm1_enable": 2})
    wait_for_notice(miner, "a temperature of card 0 cannot be read")
    card["hwmon/temp1_input"] = 86_000
    wait_for_files(card, {"hwmon/pwm1_enable": 1, "hwmon/pwm1": 255})


def test_a_least_holds_a_radeons_fans_and_is_refused_by_an_arc(start, sysfs):
    card = sysfs.add_amdgpu(FIRST)
    sysfs.add_xe(SECOND)
    miner = start("[[gpu]]\nfan_min_percent = 60\n", cards=2)
    wait_for_files(card, {"hwmon/pwm1_enable": 1, "hwmon/pwm1": 153})
    wait_for_notice(miner, "cannot set fan_min_percent: Intel's driver has no fan control")
    card["hwmon/temp1_input"] = 70_000
    wait_for_files(card, {"hwmon/pwm1_enable": 2})


def test_what_a_card_cannot_do_is_said(start, sysfs):
    sysfs.add_amdgpu(FIRST)
    sysfs.add_i915(SECOND, temperature=False)
    miner = start("[[gpu]]\ntarget_temp_c = 65\nmemory_offset_mhz = 100\nstop_memory_temp_c = 95\n", cards=2)
    expected = {
        "CPU 0: cannot set memory_offset_mhz: amdgpu's overdrive is off; "
        "boot with amdgpu.ppfeaturemask=0xfff7ffff",
        "CPU 1: cannot set memory_offset_mhz: Intel's driver has no offsets",
        "CPU 1: cannot set target_temp_c: Intel's driver has no fan control",
        "CPU 1: it has no temperature sensor, and so no heat protection from adit: "
        "for an Arc card that takes Linux 6.15 or later",
        "CPU 1: stop_memory_temp_c has no effect: its driver reports no temperature for its memory",
    }
    wait_for(lambda: len(notices(miner)) == len(expected))
    miner.wait_until_mining(0, 1)
    assert set(notices(miner)) == expected

    refused = reload(miner, "[[gpu]]\npower_limit_w = 230\n")
    assert refused.returncode == 2 and "must be from 95 to 190 for this card (card 1" in refused.stderr


def test_what_a_killed_helper_has_set_is_restored(helper, sysfs):
    radeon, arc = sysfs.add_amdgpu(FIRST), sysfs.add_xe(SECOND)
    miner = helper.child()
    miner.ask("controls", pci=FIRST, controls={"power_limit_w": 185, "fan_percent": 60})
    miner.ask("controls", pci=SECOND, controls={"power_limit_w": 120, "core_clock_mhz": 1000})
    wait_for_files(radeon, {"hwmon/power1_cap": 185 * MICRO, "hwmon/pwm1": 153})
    wait_for_files(arc, {"hwmon/power1_max": 120 * MICRO, "tile0/gt0/freq0/max_freq": 1000})
    helper.process.kill()
    helper.process.wait()

    helper.nvml.hang("nvmlInit_v2")
    assert helper.restore().returncode == 0
    assert (radeon["hwmon/power1_cap"], radeon["hwmon/pwm1_enable"]) == (str(200 * MICRO), "2")
    assert arc["hwmon/power1_max"] == str(190 * MICRO)
    assert (arc["tile0/gt0/freq0/min_freq"], arc["tile0/gt0/freq0/max_freq"]) == ("1200", "2850")
    assert list(helper.state.iterdir()) == []


def test_a_card_whose_files_hang_holds_up_no_other(helper, sysfs):
    sysfs.add_amdgpu(FIRST)
    stuck = sysfs.add_xe(SECOND)
    del stuck["hwmon/temp2_input"]
    os.mkfifo(stuck.path("hwmon/temp2_input"))
    miner = helper.child()
    assert miner.troubles() == [
        (SECOND, "sysfs hangs while it reads this card, so its temperature is unknown")
    ]
    assert [card.get("temp_c") for card in miner.readings(lambda _: True)] == [55, None, 55, 55]


def test_without_the_right_to_write_the_owner_is_told(start, sysfs):
    sysfs.add_amdgpu(FIRST).path("hwmon/power1_cap").chmod(0o444)
    miner = start("[[gpu]]\npower_limit_w = 185\n")
    wait_for_notice(miner, "cannot set power_limit_w: it needs root")
    miner.wait_until_mining(0)


def test_the_rigs_cap_is_shared_between_makers(start, sysfs):
    radeon, arc = sysfs.add_amdgpu(FIRST), sysfs.add_i915(SECOND, temperature=False)
    miner = start("[power]\ncap_w = 298\n", cards=2)
    wait_for_files(radeon, {"hwmon/power1_cap": 184 * MICRO})
    wait_for_files(arc, {"hwmon/power1_max": 114 * MICRO})
    miner.wait_until_mining(0, 1)


def test_beside_nvidia_a_radeon_takes_limits_only_from_an_entry_that_names_it(start_mixed, sysfs, nvml):
    radeon = sysfs.add_amdgpu(FIRST)
    miner = start_mixed("[[gpu]]\npower_limit_w = 185\nfan_percent = 60\n")
    wait_for(lambda: nvml.settings(0) == {"power_limit_w": 185, "fan_percent": 60})
    wait_for_files(radeon, {"hwmon/pwm1": 153})
    wait_for_notice(miner, "card 0 (AMD 73bf) does not get power_limit_w: ")
    assert radeon["hwmon/power1_cap"] == str(200 * MICRO) and "does not get power_limit_w" in miner.log

    # The limit is out of the Radeon's range, which must not matter.
    result = reload(miner, "[[gpu]]\npower_limit_w = 120\n")
    assert result.returncode == 0 and f'such as match = "{FIRST}"' in result.stdout + result.stderr
    assert reload(miner, f'[[gpu]]\nmatch = "{FIRST}"\npower_limit_w = 190\n').returncode == 0
    wait_for_files(radeon, {"hwmon/power1_cap": 190 * MICRO})
    wait_for_no_notice(miner)


def test_beside_nvidia_the_cap_counts_a_radeon_and_lowers_it_only_once_named(start_mixed, sysfs, nvml):
    radeon = sysfs.add_amdgpu(FIRST)
    miner = start_mixed("[power]\ncap_w = 365\n")
    wait_for(lambda: nvml.settings(0) == {"power_limit_w": 165})
    miner.wait_until_mining(0, 1)
    wait_for_notice(miner, "CPU 0: the power cap counts its limit in full")
    assert radeon["hwmon/power1_cap"] == str(200 * MICRO)

    assert reload(miner, f'[[gpu]]\nmatch = "{FIRST}"\npower_limit_w = 200\n').returncode == 0
    wait_for_files(radeon, {"hwmon/power1_cap": 190 * MICRO})
    wait_for(lambda: nvml.settings(0) == {"power_limit_w": 175})


@pytest.mark.parametrize("trace", ["a card with no driver", "an earlier boot", "an earlier version"])
def test_the_rule_holds_while_the_nvidia_cards_are_away(start, sysfs, rig, pool, trace):
    radeon = sysfs.add_amdgpu(FIRST)
    if trace == "an earlier version":
        rig.store({"last-good.toml": "# adit state, format 1\n" + pool_section(pool.url)})
    else:
        geforce = sysfs.add_nvidia(SECOND, driver=None)
    if trace == "an earlier boot":
        start().stop()
        geforce.unplug()
        (rig.state / "last-good.toml").unlink()

    miner = start("[[gpu]]\nmatch = 0\npower_limit_w = 185\nfan_percent = 60\n", "--plimit", "190")
    wait_for_notice(miner, "does not get power_limit_w")
    wait_for_files(radeon, {"hwmon/pwm1": 153})
    miner.wait_until_mining(0)
    assert radeon["hwmon/power1_cap"] == str(200 * MICRO)


@needs_pocl
def test_opencl_cards_beside_an_nvidia_card_with_no_driver(sysfs, stack, free_port):
    sysfs.add_nvidia(FIRST, driver=None)
    radeon, arc = sysfs.add_amdgpu(SECOND), sysfs.add_i915(THIRD)
    opencl = stack.enter_context(StandIn())
    opencl.add(ROCM, SECOND)
    opencl.add(INTEL, THIRD)
    entries = "[[gpu]]\npower_limit_w = 150\n[[gpu]]\nmatch = 20\npower_limit_w = 185\n"
    config = pool_section(f"stratum+tcp://127.0.0.1:{free_port}", algo="quantus") + entries
    miner = stack.enter_context(Miner(SANITIZED, config=config, env=opencl.env | sysfs.environment | NO_NVML))
    wait_for_notice(miner, "card 40 (Intel(R) Arc(TM) A750 Graphics) does not get power_limit_w")
    wait_for(lambda: [card["power_limit_w"] for card in miner.status()["devices"]] == [185, 190])
    miner.wait_for_log("GPU 40: ready")
    miner.stop()
    wait_for_files(radeon, {"hwmon/power1_cap": 200 * MICRO})
    assert arc["hwmon/power1_max"] == str(190 * MICRO)


def test_a_radeons_overclock_is_backed_off_after_faults(start, sysfs, stand_in):
    card = sysfs.add_amdgpu(FIRST, overdrive=True)
    # Closed to the miner's user where it was built.
    sysfs.environment["LD_PRELOAD"] = shutil.copy(stand_in(OVERDRIVE_KERNEL), sysfs.root)
    sysfs.environment["ASAN_OPTIONS"] = "verify_asan_link_order=0"
    miner = start("[[gpu]]\nmemory_offset_mhz = 120\n", watchdog="restarts = 1")
    for words, mhz in [
        ("restarting it", 1060),
        ("halving its overclock", 1030),
        ("removing its overclock", 1000),
    ]:
        os.kill(miner.wait_until_mining(0)[0]["pid"], signal.SIGKILL)
        miner.wait_for_log(words)
        wait_for(lambda mhz=mhz: f"OD_MCLK:\n0: 97Mhz\n1: {mhz}MHz" in card["pp_od_clk_voltage"])


def test_recovery_skips_the_steps_that_a_card_lacks_and_a_lost_card_reboots(start, sysfs, nvml):
    card = sysfs.add_amdgpu(FIRST)
    miner = start("[[gpu]]\ncore_offset_mhz = 100\n", watchdog="restarts = 1\nreset = true")
    for words in ["restarting it", "disabling it"]:
        os.kill(miner.wait_until_mining(0)[0]["pid"], signal.SIGKILL)
        miner.wait_for_log(words)
    assert "its overclock" not in miner.log and "resetting it" not in miner.log

    assert reload(miner, "reboot = true\n").returncode == 0
    card.unplug()
    miner.wait_for_log("it has fallen off the bus")
    assert wait_for(nvml.recoveries) == [("reboot",)]


def test_the_helper_runs_no_reset_command_for_these_cards(helper, sysfs):
    sysfs.add_amdgpu(FIRST)
    helper.allow("reset")
    miner = helper.child()
    miner.readings(lambda cards: cards[0]["pci"] == FIRST)
    assert miner.recover("reset", pci=FIRST) == "reset_command is for NVIDIA's cards alone"
    assert helper.nvml.recoveries() == []


def test_an_arc_is_tuned_with_what_it_has(start, sysfs, stack):
    card = sysfs.add_i915(FIRST, temperature=False)
    stack.enter_context(card.drawing(150))
    miner = start("[[gpu]]\nmemory_offset_mhz = 100\n")
    wait_for(lambda: miner.card(0)["watts"])
    refused = miner.command("tune", "--core-offset", "0:100")
    assert refused.returncode == 2
    assert "--core-offset: cannot be tuned: Intel's driver has no offsets (card 0" in refused.stderr

    result = miner.command("tune", "--power-limit", "150", "--core-clock", "1800", "--seconds", "1")
    entry = f'match = "{FIRST}"\nalgo = "sha256d"\npower_limit_w = 150\ncore_clock_mhz = 1800\n'
    assert result.stdout.endswith(entry), result.stderr
    wait_for_files(card, {"hwmon/power1_max": 190 * MICRO, f"{card.drm}/gt/gt0/rps_max_freq_mhz": 2400})


def test_beside_nvidia_a_radeon_is_tuned_only_if_named(start_mixed, sysfs):
    radeon = sysfs.add_amdgpu(FIRST)
    miner = start_mixed()
    flags = ["--power-limit", "185", "--seconds", "3600", "--no-wait", "--json"]
    result = miner.command("tune", *flags)
    assert [search["device"] for search in json.loads(result.stdout)["searches"]] == [1]
    assert "card 0 is left out" in result.stderr

    miner.command("tune", "--stop")
    assert miner.command("tune", "-d", "0", *flags).returncode == 0
    wait_for_files(radeon, {"hwmon/power1_cap": 185 * MICRO})
