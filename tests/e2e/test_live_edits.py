"""reload, apply and edit, and the last good config."""

import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from harness.miner import RELEASE, SANITIZED, Miner, run, wait_for
from harness.record import notices, wait_for_no_notice, wait_for_notice
from harness.rig import pool_section
from harness.stick import as_notepad_saves


@pytest.fixture
def config(pool):
    return pool_section(pool.url) + "[[gpu]]\nfan_percent = 60\n"


@pytest.fixture
def miner(rig, config, nvml):
    miner = rig.start(config)
    miner.wait_until_mining(0)
    wait_for(lambda: nvml.settings(0) == {"fan_percent": 60})
    return miner


def change(miner, *arguments, **options):
    return run(SANITIZED, *arguments, "-c", miner.config, "--socket", miner.socket, **options)


def test_a_reload_touches_only_what_changed(miner, config, pool, start_pool, nvml):
    pid = miner.card()["pid"]
    miner.config.write_text(config.replace("= 60", "= 80"))
    miner.process.send_signal(signal.SIGHUP)
    wait_for(lambda: nvml.settings(0) == {"fan_percent": 80})

    spare = start_pool()
    renamed = config.replace('"main"', '"home"').replace("fan_percent = 60", "")
    miner.config.write_text(renamed + pool_section(spare.url, "spare") + "[rig]\ndevices = [0, 1]")
    assert miner.command("reload").stdout == "reloaded; changed: rig, pool, gpu\n"
    wait_for(lambda: nvml.settings(0) == {})
    miner.wait_until_mining(0, 1)
    assert [pool["name"] for pool in miner.status()["pools"]] == ["home", "spare"]
    assert (pool.connections, spare.connections) == (1, 0)

    miner.config.write_text(pool_section(spare.url, "spare") + renamed)
    assert miner.command("reload").returncode == 0
    spare.wait_for_shares()
    assert [card["pid"] for card in miner.status()["devices"]] == [pid]
    assert miner.incidents() == []


def test_another_backend_is_said_to_wait_until_it_is_changed_back(config, tmp_path):
    def warns_of(backend):
        miner.config.write_text(f'{config}[rig]\nbackend = "{backend}"\n')
        result = miner.command("reload")
        assert result.returncode == 0
        return "rig.backend takes effect at the next start" in result.stdout + result.stderr

    with Miner(SANITIZED, config=f'{config}[rig]\nbackend = "cpu"\n', folder=tmp_path) as miner:
        miner.wait_until_mining(0)
        assert [warns_of(backend) for backend in ["cuda", "cuda", "cpu"]] == [True, True, False]


def test_a_bad_edit_changes_nothing(miner, config, pool, nvml):
    for old, new, complaint in [
        (
            "fan_percent",
            "fan_precent",
            "adit.toml:7: gpu.fan_precent: unknown key; did you mean 'fan_percent'?",
        ),
        (
            "fan_percent = 60",
            "power_limit_w = 900",
            "adit.toml:7: gpu.power_limit_w: must be from 100 to 350",
        ),
        ("[[gpu]]", "[rig]\ndevices = [99]\n[[gpu]]", "adit.toml:7: rig.devices: there is no device '99'"),
        ("[[gpu]]", "#" * 70_000, "is larger than 64 KB"),
        (config, "", "the file is empty"),
    ]:
        before = miner.config.stat()
        result = change(miner, "apply", "-", input=config.replace(old, new))
        assert result.returncode == 2 and complaint in result.stderr
        assert miner.config.stat().st_mtime_ns == before.st_mtime_ns

        miner.config.write_text(config.replace(old, new))
        result = miner.command("reload")
        assert result.returncode == 2 and complaint in result.stderr
        assert complaint in notices(miner)[0]
        miner.config.write_text(config)
    wait_for_no_notice(miner)
    assert miner.wait_until_mining(0)[0]["restarts"] == 0
    assert (pool.connections, nvml.settings(0)) == (1, {"fan_percent": 60})


def test_apply_takes_a_file_from_notepad_and_waits_for_a_share(miner, config, start_pool, pool, tmp_path):
    other = start_pool()
    new = as_notepad_saves(config.replace(pool.url, other.url))
    (tmp_path / "new.toml").write_bytes(new)
    miner.config.chmod(0o604)
    result = change(miner, "apply", tmp_path / "new.toml", "--confirm", 30)
    assert result.returncode == 0 and result.stdout.endswith("the new config stands\n"), result.stderr
    assert other.shares and miner.config.read_bytes() == new
    assert miner.config.stat().st_mode & 0o777 == 0o604


def test_an_unconfirmed_config_is_taken_back(miner, config, pool, free_port):
    result = change(miner, "apply", "-", "--confirm", 1, input=config.replace(str(pool.port), str(free_port)))
    assert result.returncode == 1
    assert "no share was accepted" in result.stderr and "the old config is back" in result.stderr
    assert (miner.config.read_text(), miner.status()["config"]["problem"]) == (config, "")
    miner.wait_until_mining(0)


def test_a_share_at_a_spare_confirms_nothing(miner, config, pool, free_port):
    mistyped = pool_section(f"stratum+tcp://127.0.0.1:{free_port}", "first")
    accepted = miner.status()["accepted"]
    result = change(miner, "apply", "-", "--confirm", 3, input=mistyped + config)
    assert (result.returncode, miner.config.read_text()) == (1, config)
    assert miner.status()["accepted"] > accepted

    dead_spare = config + mistyped
    assert change(miner, "apply", "-", "--confirm", 30, input=dead_spare).returncode == 0


def test_each_group_has_to_confirm_its_own_first_pool(miner, config, free_port):
    second = pool_section(f"stratum+tcp://127.0.0.1:{free_port}", "second")
    second += '[rig]\ndevices = [0, 1]\n[[gpu]]\nmatch = 1\npools = ["second", "main"]\n'
    assert change(miner, "apply", "-", "--confirm", 3, input=config + second).returncode == 1


def test_no_reload_confirms_a_dead_pool(miner, rig, config, pool, free_port):
    assert change(miner, "apply", "-", "--confirm", 30, input=config).returncode == 0
    dead = config.replace(str(pool.port), str(free_port))

    def ask(request):
        with socket.socket(socket.AF_UNIX) as control:
            control.connect(str(miner.socket))
            control.sendall(request.encode() + b"\n")
            return control.makefile().readline()

    # What apply does, with a reload at each point of it, and one of a file that is changed meanwhile.
    ask(f"trial 3 {dead.encode().hex()}")
    ask("reload")
    for text in [dead, dead, dead + "# a remark\n"]:
        miner.config.write_text(text)
        ask("reload")
        assert miner.status()["config"]["trial"] == "running"
    wait_for(lambda: miner.status()["config"]["trial"] == "failed")
    assert "has just failed its trial" in ask("reload")
    miner.wait_until_mining(0)
    miner.stop()
    assert str(free_port) not in (rig.state / "last-good.toml").read_text()


def start_trial(miner, text, seconds):
    command = [RELEASE, "apply", "-", "-c", miner.config, "--socket", miner.socket, "--confirm", str(seconds)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    session = subprocess.Popen(command, **pipes, text=True, start_new_session=True)
    session.stdin.write(text)
    session.stdin.close()
    wait_for(lambda: miner.status()["config"]["trial"] == "running")
    assert miner.config.read_text() == text
    return session


def test_it_is_taken_back_even_if_ssh_drops(miner, config, pool, free_port):
    with start_trial(miner, config.replace(str(pool.port), str(free_port)), 3) as session:
        os.killpg(session.pid, signal.SIGKILL)
    assert "another edit" in change(miner, "apply", "-", input=config).stderr
    wait_for(lambda: miner.config.read_text() == config)
    miner.wait_until_mining(0)


def test_a_crash_during_the_trial_confirms_nothing(miner, rig, config, pool, free_port):
    with start_trial(miner, config.replace(str(pool.port), str(free_port)), 60) as session:
        os.kill(int(Path(f"/proc/{session.pid}/task/{session.pid}/children").read_text()), signal.SIGKILL)
    miner.process.kill()
    miner.process.wait()
    miner.socket.unlink()
    miner = rig.start(None)
    miner.wait_until_mining(0)
    assert "it was on trial" in miner.status()["config"]["problem"]


@pytest.mark.parametrize(
    "damage",
    [
        "",
        "[[pool]]\nurl = 5",
        pool_section("stratum+tcp://127.0.0.1:1") + "[rig]\ndevices = [99]",
        pool_section("stratum+ssl://127.0.0.1:1") + 'tls_ca_file = "gone.pem"',
    ],
)
def test_a_broken_file_at_the_start_means_the_last_good_one(damage, miner, rig, config):
    miner.stop()
    miner.config.write_text(damage)
    assert run(RELEASE, "-c", miner.config, "--backend", "cpu").returncode == 2
    miner = rig.start(None)
    miner.wait_until_mining(0)
    assert re.search(r"error: config: .*adit.toml:\d.*MINING ON THE LAST GOOD CONFIG", miner.log)
    assert "! mining on the last good config: " in miner.command("status").stdout
    assert miner.config.read_text() == damage
    assert change(miner, "apply", "-", input=config).returncode == 0
    assert miner.status()["config"]["problem"] == ""


@pytest.mark.parametrize("devices", ['["All"]', "[0, 0]"])
def test_a_slip_in_the_devices_whose_meaning_is_plain_stops_nothing(devices, rig, config):
    miner = rig.start(f"{config}[rig]\ndevices = {devices}")
    miner.wait_until_mining(0)
    assert len(miner.status()["devices"]) == 1 and notices(miner) == []
    if devices == "[0, 0]":
        miner.wait_for_log("rig.devices: CPU 0 is named twice")


def test_a_spares_missing_certificate_stops_nothing_at_the_start(rig, config, free_port):
    spare = pool_section(f"stratum+ssl://127.0.0.1:{free_port}", "spare") + 'tls_ca_file = "pool.pem"\n'
    miner = rig.start(config + spare)
    miner.wait_until_mining(0)
    wait_for_notice(miner, "pool.tls_ca_file: cannot read")
    assert run(RELEASE, "check", miner.config).returncode == 2
    (rig.folder / "pool.pem").touch()
    wait_for_no_notice(miner)


def test_edit_asks_again_and_loses_nothing(miner, config, nvml, tmp_path):
    def edit(script, answers=""):
        env = {**os.environ, "VISUAL": f"sed -i {script}", "TMPDIR": str(tmp_path)}
        return change(miner, "edit", input=answers, env=env)

    assert "unchanged" in edit("s/nothing//").stderr
    assert list(tmp_path.iterdir()) == []

    result = edit("--no-such-flag")
    assert result.returncode == 1 and "the editor failed" in result.stderr
    assert list(tmp_path.iterdir()) == []

    result = edit("-e s/=.60/=75/ -e $q1")
    (draft,) = tmp_path.iterdir()
    assert result.returncode == 1 and "=75" in draft.read_text()
    draft.unlink()

    result = edit("s/=.60/=600/", "n\n")
    (draft,) = tmp_path.iterdir()
    assert result.returncode == 2 and "adit.toml:7: gpu.fan_percent: must be" in result.stderr
    assert f"your edit is kept in {draft}" in result.stderr and "=600" in draft.read_text()
    assert (miner.config.read_text(), draft.stat().st_mode & 0o777) == (config, 0o600)
    draft.unlink()

    result = edit("-e s/=600/=75/ -e s/=.60/=600/", "\n")
    assert (result.returncode, result.stderr.count("Edit again?")) == (0, 1)
    wait_for(lambda: nvml.settings(0) == {"fan_percent": 75})
    assert list(tmp_path.iterdir()) == []


def test_apply_without_a_miner(tmp_path):
    text = pool_section("stratum+tcp://pool.example:1")
    command = [SANITIZED, "apply", "-", "-c", tmp_path / "adit.toml", "--socket", tmp_path / "none"]
    assert "--confirm needs a running miner" in run(*command, "--confirm", 5, input=text).stderr
    assert run(*command, input="[[pool]]").returncode == 2
    assert list(tmp_path.iterdir()) == []
    assert "saved; no running miner reads it" in run(*command, input=text).stdout
    assert (tmp_path / "adit.toml").read_text() == text
