"""The two promises: what a release stored opens whole, and what it named is still there."""

import json
import re
from datetime import datetime

import pytest
import tomllib

from harness.clock import FakeClock
from harness.miner import RELEASE, run, wait_for
from harness.ports import fetch
from harness.released import LATER_KEYS, RELEASES, config_of, content, field_names, state_of
from harness.rig import pool_section

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@each_release
def test_its_config_means_what_it_meant(release):
    result = run(RELEASE, "check", release / "adit.toml", "--json")
    assert result.stderr == ""
    written = tomllib.loads((release / "adit.toml").read_text())
    written["pool"][0] |= {"user": "OWNER.rig01", "password": "***"}
    written["schedule"][0]["days"] = "mon, tue, wed, thu, fri"
    assert holds(json.loads(result.stdout), written)
    assert set(json.loads((release / "names.json").read_text())["check"]) <= field_names(
        json.loads(result.stdout)
    )


@each_release
def test_its_commands_have_their_flags(release):
    for command, flags in json.loads((release / "names.json").read_text())["flags"].items():
        listed = re.findall(r"--[\w-]+", run(RELEASE, command, "--help", check=True).stdout)
        assert set(flags) <= set(listed), command


@each_release
def test_its_state_opens_whole_and_its_fields_and_metrics_are_there(release, pool, rig, nvml, free_port):
    stored = state_of(release)
    # The file is broken, so the stored config has to serve.
    rig.store(
        stored | {"last-good.toml": "# adit state, format 1\n" + config_of(release, pool.url, free_port)}
    )
    assert stored["last-good.toml"].partition("\n")[2] == (release / "adit.toml").read_text()
    history, tuning, watchdog = (content(stored[name]) for name in ["history", "tuning", "watchdog"])
    nvml.set(0, uuid=next(iter(watchdog["back_offs"])))
    clock = FakeClock(rig.folder)
    clock.set(datetime.fromtimestamp(history["time"] + 120))
    miner = rig.start("broken", binary=RELEASE, env=clock.environment)
    miner.wait_until_mining(0)
    wait_for(lambda: nvml.settings(0).get("memory_offset_mhz") == 500)
    assert miner.status()["pools"][0]["user"] == "OWNER.rig01"

    incidents = content(stored["incidents"])
    assert holds(miner.incidents()[: len(incidents)], incidents)
    served = fetch(free_port, "/history").json()
    for old, new in zip(history["series"], served["series"], strict=True):
        assert new | {"points": new["points"][: len(old["points"])]} == old
    (search,) = json.loads(miner.command("tune", "--status", "--json").stdout)["searches"]
    assert (
        search["steps"] == tuning["searches"][0]["steps"]
        and search["best"]["setting"]["power_limit_w"] == 148
    )

    names = json.loads((release / "names.json").read_text())
    for name, value in {"status": miner.status(), "incidents": miner.incidents(), "history": served}.items():
        assert set(names[name]) <= field_names(value), name
    assert set(names["metrics"]) <= set(
        re.findall(r"^adit_\w+", fetch(free_port, "/metrics").text, re.MULTILINE)
    )

    miner.stop()
    assert not list(rig.state.glob("*.damaged"))
    for name in ["incidents", "history", "tuning", "watchdog"]:
        assert field_names(content((rig.state / name).read_text())) == field_names(content(stored[name])), (
            name
        )


def test_the_first_release_gets_the_pools_that_it_can_mine(pool, rig):
    later = pool_section("stratum+tcp://127.0.0.1:1", "Best", " QPoW")
    known = pool_section(pool.url, "spare")
    cards = '[[gpu]]\nmatch = 0\npools = ["best", "spare"]\n[[gpu]]\nmatch = 1\npools = ["best"]\n'
    clocks = '[[gpu]]\nalgo = "quantus"\npower_limit_w = 150\n'
    miner = rig.start(later + known + cards + clocks)
    miner.wait_until_mining(0)
    miner.stop()
    assert tomllib.loads((rig.state / "last-good.toml").read_text()) == {
        **tomllib.loads(known),
        "gpu": [{"match": 0, "pools": ["spare"]}, {"match": 1}],
    }
    assert [pool["name"] for pool in rig.start("broken").status()["pools"]] == ["Best", "spare"]


def test_the_last_good_config_stays_readable_by_the_first_release(pool, rig, free_port):
    config = pool_section(pool.url) + LATER_KEYS.format(port=free_port)
    miner = rig.start(config)
    miner.wait_until_mining(0)
    miner.stop()
    reduced = tomllib.loads((rig.state / "last-good.toml").read_text())
    assert reduced == {
        **tomllib.loads(config),
        "rig": {"devices": []},
        "gpu": [{"power_limit_w": 150}],
        "api": {},
    }

    miner = rig.start("broken")
    wait_for(lambda: miner.card()["memory_clock_mhz"] == 810)
    miner.stop()

    # As after a rollback, in which 0.1.0 has kept another.
    (rig.state / "last-good.toml").write_text("# adit state, format 1\n" + pool_section(pool.url, "newer"))
    assert rig.start("broken").status()["pools"][0]["name"] == "newer"
