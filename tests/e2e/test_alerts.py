"""What the chat services and a heartbeat monitor hear. The miners are paused where they need not mine."""

import json
import os
import re
import signal
import socket

import pytest

from harness.chat import CHATS, PATHS, SECRET, Service
from harness.miner import RELEASE, SANITIZED, run, wait_for
from harness.record import notices, wait_for_notice
from harness.rig import UNPRIVILEGED, pool_section

HOSTILE = "@everyone <@1> <!channel> @admin /start #x **a** _b_ `c` :fire: https://evil.example t.me/x [a](b)"
NAME = '[rig]\nname = "shed_1"\n'


@pytest.fixture
def services(stack):
    return {name: stack.enter_context(Service(name)) for name in PATHS}


@pytest.fixture
def chat(stack):
    return stack.enter_context(Service("telegram"))


def alerts(*services):
    return "[alerts]\n" + "".join(service.key for service in services)


def paused(miner):
    wait_for(miner.status)
    assert miner.command("pause").returncode == 0
    return miner


def test_the_test_reaches_each_target_with_no_miner_and_no_pool(services, tmp_path):
    config = tmp_path / "etc/adit/adit.toml"
    config.parent.mkdir(parents=True)
    config.write_text(f"[rig]\nname = '{HOSTILE}'\n" + alerts(*services.values()))
    services["slack"].bar(1)
    environment = os.environ | {"ADIT_SYSFS": str(tmp_path)}
    result = run(SANITIZED, "alert", "--test", "--socket", tmp_path / "none", env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(result.stdout.splitlines()) == sorted(
        f"{name} http://127.0.0.1:{service.server_port}/***: ok" for name, service in services.items()
    )
    for name in CHATS:
        ((text, active),) = services[name].messages
        assert (text.endswith(": this is a test of adit's alerts"), active) == (True, [])
    assert services["slack"].statuses == [429, 200]
    assert services["heartbeat"].texts() == ["GET"]
    posted = json.loads(services["webhook"].texts()[0])
    assert (posted["kind"], posted["rig"]) == ("test", HOSTILE)


def test_the_test_says_what_is_wrong_and_no_secret(services, free_port, tmp_path):
    urls = {name: [service.url.replace(SECRET, SECRET + "x")] for name, service in services.items()}
    urls["telegram"] += [services["telegram"].url + "9", services["telegram"].url.split("?")[0]]
    urls["ntfy"] += [services["ntfy"].url, f"http://me:{SECRET}@127.0.0.1:{free_port}/{SECRET}"]
    config = tmp_path / "adit.toml"
    keys = "".join(f"{name} = {json.dumps(each)}\n" for name, each in urls.items())
    config.write_text(pool_section("stratum+tcp://127.0.0.1:1") + "[alerts]\n" + keys)
    result = run(SANITIZED, "alert", "--test", "-c", config)
    lines = dict(re.findall(r"(.*) http://\S+: (.*)", result.stdout))
    assert (result.returncode, len(lines), lines.pop("ntfy 2")) == (1, 10, "ok")
    assert all(line.startswith("FAILED, ") for line in lines.values())
    assert lines["discord"].endswith("status 404; the webhook has been deleted, or its URL is wrong")
    assert "token is wrong" in lines["telegram 1"] and "check chat_id" in lines["telegram 2"]
    assert lines["ntfy 3"] == "FAILED, cannot connect"
    assert "alerts.telegram: URL 3 names no chat" in result.stderr
    assert SECRET not in result.stdout + result.stderr + run(RELEASE, "check", "--json", config).stdout


def test_the_test_needs_a_config_that_it_can_read(public_binaries, rig):
    config = rig.folder / "adit.toml"
    config.write_text(pool_section("stratum+tcp://127.0.0.1:1"))
    result = run(RELEASE, "alert", "--test", "-c", config)
    assert (result.returncode, "has no URL in [alerts]" in result.stderr) == (2, True)
    config.chmod(0)
    result = run(public_binaries[RELEASE], "alert", "--test", "-c", config, cwd="/", **UNPRIVILEGED)
    assert (result.returncode, "use sudo" in result.stderr) == (2, True)


@pytest.mark.slow
def test_a_storm_and_its_end_are_a_message_each(services, pool, rig, nvml, stack):
    silent = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    discord, slack, telegram, ntfy, heartbeat, _ = services.values()
    lists = {
        "discord": [discord.url + "gone", discord.url],
        "slack": [f"http://127.0.0.1:{silent.getsockname()[1]}/{SECRET}", slack.url],
    }
    keys = "".join(f"{name} = {json.dumps(urls)}\n" for name, urls in lists.items())
    config = pool_section(pool.url) + NAME + alerts(telegram, ntfy, heartbeat) + keys
    miner = paused(rig.start(config, "-d", "0,1"))
    heartbeat.wait_for("GET")
    telegram.bar(2)

    for card in range(2):
        nvml.set(card, temp_c=95)
    for name in CHATS:
        heading, *lines = services[name].wait_for("🔴").splitlines()
        assert heading == "🔴 shed_1: 2 problems"
        for card, line in enumerate(sorted(lines)):
            assert line.startswith(f"🔴 CPU {card} (Stand-in GeForce, {nvml.pci[card]}): it has reached 95 C")
    wait_for_notice(miner, "alerts do not reach discord 1: it answered with status 404")

    for card in range(2):
        nvml.set(card, temp_c=50)
    for name in CHATS:
        assert len(re.findall(r"\): over after \d+ (s|min)", services[name].wait_for("✅"))) == 2
        assert [message.active for message in services[name].messages] == [[], []]
    assert (sorted(discord.statuses), telegram.statuses) == ([204, 204, 404], [429, 200, 200])

    shown = [miner.log, json.dumps(miner.status()), (rig.state / "alerts").read_text()]
    assert ["discord 1" in text and SECRET not in text for text in shown] == [True] * 3
    report = miner.command("doctor", "--report", "--backend", "cpu").stdout
    assert "it has reached 95 C" in report and SECRET not in report

    miner.config.write_text(pool_section(pool.url) + NAME + alerts(ntfy))
    assert miner.command("reload").returncode == 0
    assert not [line for line in notices(miner) if "alerts" in line]
    assert miner.command("alert", "--test").returncode == 0
    assert ntfy.texts()[2:] == ["🔔 shed_1: this is a test of adit's alerts"]


def test_a_pools_words_mention_nobody_and_an_idle_rig_has_no_heartbeat(services, start_pool, rig):
    pool = start_pool(accept_login=False, refusal=lambda _: HOSTILE)
    miner = rig.start(pool_section(pool.url) + NAME + alerts(*services.values()))
    for name in CHATS:
        assert "[@]everyone" in services[name].wait_for("pool main: it refused the login")
        assert [found for message in services[name].messages for found in message.active] == []
    assert HOSTILE in json.loads(services["webhook"].texts()[0])["text"]
    assert (miner.status()["state"], services["heartbeat"].statuses) == ("connecting", [])


@pytest.mark.slow
def test_trouble_is_followed_through_a_crash_and_a_network_that_is_away(chat, pool, rig, nvml):
    config = pool_section(pool.url) + NAME + alerts(chat)
    nvml.set(0, temp_c=95)
    miner = rig.start(config)
    chat.wait_for("it has reached 95 C")
    wait_for(lambda: '"told":1' in (rig.state / "alerts").read_text())
    miner.process.kill()
    miner.process.wait()

    chat.is_down = True
    miner = paused(rig.start(config))
    wait_for_notice(miner, "alerts do not reach telegram: it answered with status 502")
    assert miner.stop() == 0

    nvml.set(0, temp_c=50)
    chat.is_down = False
    paused(rig.start(config))
    assert f"(Stand-in GeForce, {nvml.pci[0]}): over after" in chat.wait_for("Was: it has reached 95 C")
    chat.wait_for("it works again. Was: the miner crashed, or was killed")
    assert "".join(chat.texts()).count("95 C") == 2


@pytest.mark.slow
def test_a_restarted_card_is_said_to_work_again(chat, pool, rig):
    miner = rig.start(pool_section(pool.url) + NAME + alerts(chat))
    os.kill(miner.wait_until_mining(0)[0]["pid"], signal.SIGKILL)
    wait_for(lambda: miner.card()["restarts"] == 1 and miner.card()["rate"] > 0)
    paused(miner)
    assert re.match(
        r"✅ shed_1: CPU 0 \(.*\): over after .*; it works again. Was: .*restarting it", chat.wait_for("✅")
    )


def test_what_waits_goes_out_before_a_reboot(chat, pool, rig, nvml):
    miner = paused(rig.start(rig.config(pool_section(pool.url) + alerts(chat), "reboot = true")))
    wait_for(lambda: miner.card()["pci"])
    nvml.raise_xid(0, 79)
    wait_for(nvml.recoveries)
    (text,) = chat.texts()
    assert "reboot 1 of at most 3" in text and f"{nvml.pci[0]}): the driver reports Xid 79; rebooting" in text


def test_a_miner_that_cannot_start_says_so_once(chat, stack, tmp_path):
    webhook = stack.enter_context(Service("webhook"))
    config = tmp_path / "adit.toml"
    config.write_text(pool_section("stratum+tcp://127.0.0.1:1") + NAME + alerts(chat, webhook))
    flags = ["-c", config, "--backend", "cpu", "-d", "9999", "--socket", tmp_path / "control"]
    for _ in range(2):
        assert run(SANITIZED, *flags, "--state-dir", tmp_path).returncode != 0
        # Else the record alone would keep the second start from saying it.
        (tmp_path / "incidents").unlink()
    (text,) = chat.texts()
    assert text.startswith("🔴 shed_1: the miner cannot go on: ")
    assert [json.loads(each)["kind"] for each in webhook.texts()] == ["failure"] * 2
