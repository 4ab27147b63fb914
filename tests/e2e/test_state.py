"""The state folder: what it tells of stops and crashes, and a disk, a clock or a version that is wrong."""

import itertools
import json
import os
import resource
import subprocess
import time

import pytest

from harness.clock import FakeClock
from harness.miner import RELEASE, run, wait_for
from harness.ports import fetch
from harness.record import incidents_of, notices, stored_incidents, wait_for_no_notice, wait_for_notice
from harness.rig import UNPRIVILEGED, pool_section

FILES = [
    "incidents",
    "incident-details",
    "last-run",
    "watchdog",
    "tuning",
    "history",
    "nonces",
    "last-good.toml",
    "on-trial.toml",
]


def kill(miner):
    miner.process.kill()
    miner.process.wait()


def restart(rig, **options):
    miner = rig.start(None, **options)
    wait_for(lambda: run(RELEASE, "status", "--socket", miner.socket).returncode == 0)
    return miner


def test_a_stop_has_a_start_an_end_and_a_length(pool, rig):
    miner = rig.start(pool_section(pool.url))
    miner.wait_until_mining(0)
    miner.stop()
    stopped_at = time.time()
    assert (
        "rig: the miner stopped, as a signal asked (no end yet)"
        in run(RELEASE, "incidents", "--state-dir", rig.state).stdout
    )
    time.sleep(3)

    miner = restart(rig)
    (stop,) = miner.incidents()
    assert (stop["kind"], stop["ongoing"], notices(miner)) == ("stop", False, [])
    assert stop["time"] == pytest.approx(stopped_at, abs=3)
    assert 3 <= stop["duration_s"] == stop["end_time"] - stop["time"]


def test_a_crash_is_recorded_and_ends_what_was_going_on(pool, rig, nvml):
    nvml.set(0, temp_c=95)
    miner = rig.start(pool_section(pool.url))
    wait_for(lambda: rig.state.exists() and stored_incidents(rig.state))
    time.sleep(3)
    kill(miner)
    killed_at = time.time()
    nvml.set(0, temp_c=50)
    time.sleep(3)

    heat, crash = restart(rig).incidents()
    assert (heat["kind"], crash["kind"], crash["text"]) == (
        "hot",
        "crash",
        "the miner crashed, or was killed",
    )
    assert heat["end_time"] == crash["time"] == pytest.approx(killed_at, abs=3)
    assert heat["duration_s"] >= 1 and 3 <= crash["duration_s"] == crash["end_time"] - crash["time"]


def test_a_power_cut_gets_its_length_once_the_clock_is_set(pool, rig):
    cut_at = int(time.time()) - 7200
    last_run = {"running": True, "boot": "an earlier one", "alive_at": cut_at}
    rig.store({"last-run": f"# adit state, format 1\n{json.dumps(last_run)}"})
    clock = FakeClock(rig.folder)
    clock.jump("-2d")
    miner = rig.start(pool_section(pool.url), binary=RELEASE, env=clock.environment)
    (cut,) = miner.incidents()
    assert (cut["kind"], cut["time"], cut["duration_s"]) == ("crash", cut_at, None) and "lost power" in cut[
        "text"
    ]
    clock.jump("+0")
    assert wait_for(lambda: miner.incidents()[0]["duration_s"]) == pytest.approx(7200, abs=20)


def test_steady_mining_writes_no_state(pool, rig):
    miner = rig.start(pool_section(pool.url), binary=RELEASE)
    (card,) = miner.wait_until_mining(0)
    os.setpriority(os.PRIO_PROCESS, card["pid"], 15)  # other tests need the cores more
    time.sleep(32)
    before = {file.name: file.stat().st_mtime_ns for file in rig.state.iterdir()}
    time.sleep(12)
    assert "last-run" in before
    assert {file.name: file.stat().st_mtime_ns for file in rig.state.iterdir()} == before


def test_repeats_merge_whatever_the_pool_says_and_survive_a_kill(start_pool, rig):
    numbers = itertools.count()
    pool = start_pool(accept_login=False, refusal=lambda _: f'try "{"x" * next(numbers)}" again')
    miner = rig.start(pool_section(pool.url))
    wait_for(lambda: rig.state.exists() and any(each["count"] >= 4 for each in stored_incidents(rig.state)))
    kill(miner)
    before = stored_incidents(rig.state)[0]
    assert before["last_time"] >= before["time"] + 3 and '"xxx' in before["text"]

    miner = restart(rig)
    wait_for(lambda: incidents_of(miner, "pool")[0]["count"] > before["count"])
    assert [each["time"] for each in incidents_of(miner, "pool")] == [before["time"]]
    assert " times, last at " in miner.command("incidents").stdout


def test_names_outside_ascii_stay_whole(pool, rig, nvml, free_port):
    nvml.set(0, name="Видеокарта 显卡")
    sections = f'[rig]\nname = "Schuppen-Süd-⛏"\n[api]\nlisten = {free_port}\n'
    miner = rig.start(pool_section(pool.url, "café") + sections)
    wait_for(lambda: miner.card()["temp_c"])
    pool.close()
    wait_for_notice(miner, "pool café: ")
    status = miner.command("status").stdout
    assert status.startswith("Schuppen-Süd-⛏: ") and "Видеокарта 显卡" in status
    assert "pool café" in miner.command("incidents").stdout and "pool café" in miner.log
    assert 'rig="Schuppen-Süd-⛏"' in fetch(free_port, "/metrics").text


@pytest.mark.parametrize("damage", [b"", b"\0" * 4096, b"# adit state, format 1\n[{"])
def test_damaged_state_is_renamed_and_named(damage, pool, rig):
    rig.store(dict.fromkeys(["incidents", "watchdog"], damage.decode()))
    miner = rig.start(pool_section(pool.url))
    miner.wait_until_mining(0)
    for name in ["incidents", "watchdog"]:
        assert f"{rig.state / name} is damaged" in miner.log
        assert (rig.state / f"{name}.damaged").read_bytes() == damage


def forbid_writes():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))


def test_a_disk_that_takes_no_more_stops_no_mining_and_allows_no_reboot(pool, rig, nvml):
    config = rig.config(pool_section(pool.url), "reboot = true")
    miner = rig.start(config, "-d", "0,1", preexec_fn=forbid_writes, stderr=subprocess.DEVNULL)
    wait_for(lambda: miner.card(1)["temp_c"])
    nvml.raise_xid(0, 79)
    wait_for(lambda: any("no reboot: it could not be counted" in each["text"] for each in miner.incidents()))
    assert any("incidents: cannot write it" in each["text"] for each in miner.incidents())
    miner.wait_until_mining(1)
    assert nvml.recoveries() == list(rig.state.iterdir()) == []


@pytest.mark.parametrize("ending", ["kill", "stop"])
def test_what_a_full_disk_refused_is_stored_once_there_is_room(ending, pool, rig):
    miner = rig.start(pool_section(pool.url))
    miner.wait_until_mining(0)
    miner.stop()
    new = pool_section(pool.url).replace("wallet", "new wallet")
    miner = rig.start(new, preexec_fn=forbid_writes, stderr=subprocess.DEVNULL)
    wait_for_notice(miner, "last-good.toml: cannot write it")

    run("prlimit", f"--pid={miner.process.pid}", "--fsize=unlimited", check=True, **UNPRIVILEGED)
    if ending == "kill":
        wait_for_no_notice(miner)
    kill(miner) if ending == "kill" else miner.stop()
    assert any("cannot write it" in each["text"] for each in stored_incidents(rig.state))
    miner.config.write_text("broken")
    assert restart(rig).status()["pools"][0]["user"] == "new wallet"


def test_the_files_of_a_later_adit_are_left_as_they_are(start_pool, rig, free_port):
    later = {name: f"# adit state, format 2\nwhat {name} has come to be" for name in FILES}
    rig.store(later)
    pool = start_pool(extranonce2_size=0)
    config = pool_section(pool.url) + f"[api]\nlisten = {free_port}\n"
    miner = rig.start(config)
    assert (
        miner.command("apply", "-", "-c", miner.config, "--confirm", 30, input=config + "\n").returncode == 0
    )
    assert f"{rig.state / 'watchdog'} is from a later adit, and is left as it is" in miner.log
    miner.stop()

    miner.config.write_text("broken")
    miner = restart(rig)
    miner.wait_until_mining(0)
    assert incidents_of(miner, "stop")
    miner.stop()
    assert {name: (rig.state / name).read_text() for name in FILES} == later
    assert list(rig.state.glob("*.damaged")) == []


@pytest.mark.parametrize("offset", ["-2d", "+400d"])
def test_a_clock_that_starts_wrong_erases_no_history(offset, pool, rig, free_port):
    points = [[int(time.time()) // 60 * 60 - 60 * age, 100 + age] for age in (30, 20, 10)]
    history = {"series": [{"quantity": "power", "algo": "", "unit": "W", "points": points}]}
    rig.store({"history": f"# adit state, format 1\n{json.dumps(history)}"})
    clock = FakeClock(rig.folder)
    clock.jump(offset)
    config = pool_section(pool.url) + f"[api]\nlisten = {free_port}\n"
    miner = rig.start(config, binary=RELEASE, env=clock.environment)
    miner.wait_until_mining(0)
    wait_for(lambda: fetch(free_port, "/history").json()["series"])
    miner.stop()
    assert '"rate"' in (rig.state / "history").read_text()

    restart(rig)
    series = fetch(free_port, "/history").json()["series"]
    assert next(each for each in series if each["quantity"] == "power")["points"][:3] == points
