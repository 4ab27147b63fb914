"""`adit tune` on modelled cards. The search's own properties are in tests/unit/tune_test.cpp."""

import itertools
import json
import random
import resource
import signal
import subprocess
import time
from types import SimpleNamespace

import pytest
import tomllib

from harness.login_pools import QuantusPool, TariPool
from harness.miner import RELEASE, Miner, run, wait_for
from harness.nvml import Nvml
from harness.pool import Pool
from harness.rig import Rig, pool_section
from harness.tuning import follow, merit, pretend_reboot, start_modelled, stored_record

QUICK = ["--seconds", 1]
# Seeds of the card model, and the core offsets past which they fail.
CRASHES, CRASH_EDGE = 12, 177
GIVES_WRONG_RESULTS, ERROR_EDGE = 17, 75


def tune(miner, *flags):
    result = miner.command("tune", *flags)
    assert result.returncode == 0, result.stderr + miner.log
    return result


def progress(miner):
    return json.loads(tune(miner, "--status", "--json").stdout)


def steps_done(miner):
    return progress(miner)["searches"][0]["steps"]


def values_set(calls, name):
    """An offset is set for each P-state, and counts once."""
    values = (call.arguments[-1] for call in calls if call.name == "nvmlDeviceSet" + name)
    return [value for value, _ in itertools.groupby(values)]


def has_ended(process):
    return process.poll() is not None


def search_through_kills_and_crashes(binaries):
    """Restarts the miner as systemd would. A crash of the card takes the machine down."""
    dice = random.Random(1)
    kill_steps = sorted(dice.sample(range(1, 25), 4))
    seen = SimpleNamespace(kills=0, crashes=[])
    with Pool() as pool, Nvml() as nvml, Rig(nvml, binaries) as rig:
        nvml.set(0, takes_machine_down=True)
        miner = start_modelled(rig, pool_section(pool.url), CRASHES)
        client = follow(miner, "--power-limit", "100:300", "--core-offset", "0:300", "--json", *QUICK)

        def has_news():
            is_time_to_kill = kill_steps and stored_record(rig)["searches"][0]["steps"] >= kill_steps[0]
            return is_time_to_kill or has_ended(client) or has_ended(miner.process)

        try:
            wait_for((rig.state / "tuning").exists)
            while wait_for(has_news, 180) and not has_ended(client):
                time.sleep(dice.uniform(0, 0.5))
                crashed = has_ended(miner.process)
                miner.process.kill()
                miner.process.wait()
                wait_for(lambda: not nvml.holders())
                if crashed:
                    seen.crashes.append((stored_record(rig)["searches"][0]["pending"], len(nvml.calls())))
                    pretend_reboot(rig)
                else:
                    kill_steps.pop(0)
                    seen.kills += 1
                miner = start_modelled(rig, pool_section(pool.url), CRASHES)
        finally:
            client.kill()
            seen.output, seen.told = client.communicate()
        seen.status, seen.calls = client.returncode, nvml.calls()
        miner.wait_until_mining(0)
        wait_for(lambda: nvml.settings(0) == {})
    return seen


def test_each_card_gets_an_entry_for_its_own_algorithm_though_the_terminal_hangs_up(start_pool, rig, nvml):
    config = pool_section(start_pool().url)
    config += pool_section(start_pool(check_hash=False).url, "other", "bmw512")
    config += '[[gpu]]\nmatch = 0\npools = ["main"]\n[[gpu]]\nmatch = 1\npools = ["other"]\n'
    miner = start_modelled(rig, config, 1, 2)
    assert progress(miner)["state"] == "none" and nvml.calls() == []

    with follow(miner, "--power-limit", 150, "--memory-offset", 200, *QUICK) as dropped:
        next(line for line in dropped.stderr if "it goes on in the miner" in line)
        dropped.send_signal(signal.SIGHUP)
    assert dropped.returncode == -signal.SIGHUP
    miner.wait_for_log("tuning card 0, sha256d: the best of 2 steps")
    entries = tune(miner).stdout
    setting = {"power_limit_w": 150, "memory_offset_mhz": 200}
    assert tomllib.loads(entries)["gpu"] == [
        {"match": nvml.uuid[0], "algo": "sha256d", **setting},
        {"match": nvml.uuid[1], "algo": "bmw512", **setting},
    ]
    wait_for(lambda: nvml.settings(0) == nvml.settings(1) == {})
    assert miner.config.read_text() == config and miner.incidents() == []

    miner.config.write_text(config + entries)
    assert miner.command("reload").returncode == 0
    wait_for(lambda: nvml.settings(0) == nvml.settings(1) == setting)


@pytest.mark.parametrize("kind", [QuantusPool, TariPool])
def test_a_result_for_a_coin_of_the_login_dialect_outlasts_a_restart(rig, nvml, kind):
    with kind() as pool:
        miner = start_modelled(rig, pool_section(pool.url, algo=pool.algorithm), 1, binary=RELEASE)
        entries = tune(miner, "--power-limit", 150, *QUICK).stdout
        assert tomllib.loads(entries)["gpu"] == [
            {"match": nvml.uuid[0], "algo": pool.algorithm, "power_limit_w": 150}
        ]
        miner.stop()
        assert tune(rig.start(None, binary=RELEASE), "--status").stdout == entries


def test_the_first_wrong_result_backs_it_off_while_the_other_card_mines(pool, rig, nvml):
    miner = start_modelled(rig, pool_section(pool.url), GIVES_WRONG_RESULTS, 1)
    tune(miner, "-d", 0, "--power-limit", 200, "--core-offset", "0:300", "--no-wait", *QUICK)
    miner.wait_for_log("core offset +80: it gave a wrong result")
    miner.wait_until_mining(1)
    wait_for(lambda: steps_done(miner) > 3)
    offsets = values_set(nvml.calls(), "ClockOffsets")
    assert offsets[:5] == [0, 40, 80, 0, 60] and max(offsets[3:]) < ERROR_EDGE
    assert {call.card for call in nvml.calls()} == {0} and pool.faults == []


def test_a_stop_or_a_pause_gives_the_card_back_and_a_restart_is_no_crash(pool, rig, nvml):
    config = pool_section(pool.url) + '[[gpu]]\nmatch = "all"\npower_limit_w = 180\n'
    miner = start_modelled(rig, config, 1)

    def wait_for_limit(watts):
        wait_for(lambda: nvml.settings(0) == {"power_limit_w": watts})

    # A step of an hour does not end by itself.
    tune(miner, "--cap", 150, "--seconds", 3600, "--no-wait")
    wait_for_limit(150)
    wait_for(lambda: miner.status()["state"] == "tuning")
    assert "! card 0 is being tuned" in miner.command("status").stdout
    refusal = miner.command("tune", "--cap", 160)
    assert refusal.returncode == 2 and "another search is running" in refusal.stderr

    miner.command("pause")
    wait_for_limit(180)
    wait_for(lambda: progress(miner)["waiting"] == "the miner is paused")
    miner.command("resume")
    wait_for_limit(150)

    assert miner.stop() == 0
    pretend_reboot(rig)
    miner = start_modelled(rig, config, 1)
    wait_for_limit(149)
    tune(miner, "--stop")
    wait_for_limit(180)
    assert miner.stop() == 0
    assert [trial["outcome"] for trial in stored_record(rig)["searches"][0]["trials"]] == ["lost", "lost"]

    miner = start_modelled(rig, config, 1)
    assert progress(miner)["state"] == "stopped"
    assert {incident["kind"] for incident in miner.incidents()} == {"stop"}
    tune(miner, "--no-wait")
    wait_for_limit(148)


def test_bad_input_is_refused_with_its_cause(pool, rig, nvml):
    miner = start_modelled(rig, pool_section(pool.url) + "[power]\ncap_w = 260\n", 1)
    for flags, words in [
        ("--power-limit 200:100", "--power-limit: the lower bound must come first"),
        ("--core-offset 0-100", "--core-offset: must be LOW:HIGH"),
        ("--power-limit 50:200", "--power-limit: must be from 100 to 350 for this card (card 0, Stand-in"),
        ("--memory-offset -3000:0", "--memory-offset: must be from -2000 to 6000"),
        ("--cap 300", "--cap: 300 W is more than power.cap_w"),
        ("--cap 150 --power-limit 100:150", "excludes"),
        ("--stop --cap 150", "excludes"),
        ("--seconds 0", "--seconds: must be"),
        ("-a quack", "quack"),
        ("-d 1", "-d: the miner uses no device '1'"),
    ]:
        result = miner.command("tune", *flags.split())
        assert (result.returncode, result.stdout) == (2, "") and words in result.stderr, result.stderr
    assert progress(miner)["state"] == "none" and nvml.calls() == []


def test_it_needs_a_miner_with_a_state_folder_and_power_readings(pool, tmp_path):
    result = run(RELEASE, "tune", "--socket", tmp_path / "none")
    assert result.returncode == 1 and "is adit running?" in result.stderr
    for folder, words in [(None, "without --state-dir"), (tmp_path, "reports no power for this card")]:
        with Miner(RELEASE, "--backend", "cpu", config=pool_section(pool.url), folder=folder) as miner:
            result = miner.command("tune")
            assert result.returncode == 2 and words in result.stderr


def test_a_step_that_cannot_be_recorded_is_not_tried(pool, rig, nvml):
    def forbid_writes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    config = pool_section(pool.url)
    miner = start_modelled(rig, config, 1, preexec_fn=forbid_writes, stderr=subprocess.DEVNULL)
    tune(miner, "--no-wait")
    wait_for(lambda: "the next step cannot be recorded" in progress(miner)["waiting"])
    miner.wait_until_mining(0)
    assert nvml.calls() == []


def test_a_damaged_record_is_renamed_and_a_later_one_left_and_both_are_named(pool, rig):
    miner = start_modelled(rig, pool_section(pool.url), 1)
    tune(miner, "--no-wait")
    miner.stop()
    file = rig.state / "tuning"
    text = file.read_text()
    assert text.startswith("# adit state, format 1\n")
    for content, finding, kept_as in [
        (text[:-40], "is damaged; it is renamed to tuning.damaged", "tuning.damaged"),
        (text.replace("format 1", "format 2"), "is from a later adit, and is left as it is", "tuning"),
    ]:
        file.write_text(content)
        file.chmod(0o644)
        miner = start_modelled(rig, pool_section(pool.url), 1)
        told = tune(miner, "--status").stderr
        assert f"{file} {finding}" in told and "nothing has been tuned" in told
        miner.stop()
        assert (rig.state / kept_as).read_text() == content


def test_without_root_it_ends_with_the_drivers_refusal(pool, rig, nvml):
    nvml.deny_setters()
    result = start_modelled(rig, pool_section(pool.url), 1).command("tune", *QUICK)
    assert (result.returncode, result.stdout) == (1, "")
    assert "no result: cannot set power_limit_w" in result.stderr


@pytest.mark.slow
def test_it_ends_within_three_percent_through_kills_and_crashes(public_binaries):
    seen = search_through_kills_and_crashes(public_binaries)
    assert seen.status == 0, seen.told
    assert seen.kills == 4 and "step 20 (about" in seen.told
    low, high = {"power_limit_w": 100}, {"power_limit_w": 300, "core_offset_mhz": 300}
    best = json.loads(seen.output)["searches"][0]["best"]["setting"]
    assert merit(CRASHES, best, low, high) >= 0.97 > 0.7 > merit(CRASHES, {}, low, high), seen.told

    assert all(100_000 <= mw <= 300_000 for mw in values_set(seen.calls, "PowerManagementLimit"))
    assert all(0 <= mhz <= 300 for mhz in values_set(seen.calls, "ClockOffsets"))
    assert seen.told.count(": the machine went down") == len(seen.crashes) > 0
    for recorded, calls_before in seen.crashes:
        fatal_mhz = recorded["setting"][2]
        assert CRASH_EDGE < fatal_mhz in values_set(seen.calls[:calls_before], "ClockOffsets")
        assert max(values_set(seen.calls[calls_before:], "ClockOffsets")) < fatal_mhz
