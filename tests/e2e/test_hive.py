"""The scripts for Hive OS, called as it calls them, with its paths moved into a folder."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from harness.miner import RELEASE, ROOT, is_running, run, wait_for
from harness.nvml import Nvml
from harness.pool import Pool

Start = Callable[[], subprocess.Popen]
HOSTILE = "a\"b\\c'd $(touch x) `touch x` <b>&é"


class Hive:
    def __init__(self, top: Path) -> None:
        self.folder = Path(shutil.copytree(ROOT / "packaging/hive", top / "hive/miners/custom/adit"))
        (self.folder / "adit").symlink_to(RELEASE)
        manifest = self.folder / "h-manifest.conf"
        manifest.write_text(manifest.read_text().replace("=/", f"={top}/"))
        self.socket = top / "run/adit/adit.sock"
        self.log = top / "var/log/miner/adit/adit.log"

    def source(self, script: str, before: str = "", after: str = "") -> list[str]:
        """The caller goes on afterwards, in its own folder and with its own umask."""
        path = shlex.quote(str(self.folder / script))
        result = run("bash", "-c", f"umask 022; {before}\nsource {path}\n{after}\npwd; umask", cwd="/")
        *lines, folder, mask = result.stdout.splitlines()
        assert (folder, mask) == ("/", "0022"), result.stderr
        return lines

    def configure(
        self,
        url: str,
        template: str = "wallet.rig",
        password: str = "",
        algo: str = "sha256d",
        extra: str = "",
    ) -> None:
        fields = {"URL": url, "TEMPLATE": template, "PASS": password, "ALGO": algo, "USER_CONFIG": extra}
        self.source("h-config.sh", ";".join(f"CUSTOM_{k}={shlex.quote(v)}" for k, v in fields.items()))

    def effective_config(self) -> dict:
        result = run(RELEASE, "check", "--json", self.folder / "adit.toml")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def stats(self) -> list[Any]:
        return [
            *map(json.loads, self.source("h-stats.sh", "khs=7 stats=old", 'printf "%s\n" "$khs" "$stats"'))
        ]

    def status(self) -> dict:
        return json.loads(run(RELEASE, "status", "--json", "--socket", self.socket).stdout)


@pytest.fixture
def hive() -> Iterator[Hive]:
    # Not tmp_path, which may be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="adit-") as top:
        yield Hive(Path(top))


@pytest.fixture
def start(hive: Hive, stack: ExitStack, nvml: Nvml) -> Start:
    def start() -> subprocess.Popen:
        process = subprocess.Popen(
            # Under nohup the script would inherit that a hang-up is ignored.
            ["env", "--default-signal=HUP", hive.folder / "h-run.sh"],
            stdout=subprocess.DEVNULL,
            env={**os.environ, **nvml.environment},
            start_new_session=True,
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        wait_for(hive.socket.exists)
        return process

    return start


def test_the_stats_of_a_running_miner(hive: Hive, start: Start, pool: Pool, nvml: Nvml) -> None:
    nvml.set(1, temp_c=61)
    extra = "--backend cpu -d 0,1\n[[gpu]]\nmatch = 1\nfan_percent = 70"
    hive.configure(f"127.0.0.1:{pool.port}", extra=extra)
    screen = start()

    def has_all(stats: dict) -> bool:
        return len(stats["hs"]) == 2 and all(stats["hs"] + stats["temp"]) and stats["fan"][1] == 70

    wait_for(lambda: (status := hive.status())["accepted"] and status["uptime_s"] > 1)
    before = hive.status()
    khs, stats = wait_for(lambda: has_all((both := hive.stats())[1]) and both)
    after = hive.status()
    assert khs == pytest.approx(sum(stats.pop("hs")) / 1000)
    assert int(before["uptime_s"]) <= stats.pop("uptime") <= after["uptime_s"]
    accepted, rejected = stats.pop("ar")
    assert before["accepted"] <= accepted <= after["accepted"] and rejected == 0
    assert stats == {
        "hs_units": "hs",
        "temp": [55, 61],
        "fan": [after["devices"][0]["fan_percent"], 70],
        "algo": "sha256d",
        "ver": after["version"],
        "bus_numbers": [9, 10],
    }

    os.killpg(screen.pid, signal.SIGINT)
    screen.wait(30)
    assert " accepted, 0 rejected" in hive.log.read_text().splitlines()[-1]
    assert hive.stats() == [0, None]


def test_fields_reach_the_pool_as_they_are_and_the_miner_ends_with_its_screen(
    hive: Hive, start: Start, pool: Pool
) -> None:
    hive.configure(pool.url, HOSTILE, "secret " + HOSTILE + "\n[rig]", extra="--backend 'cpu'")
    screen = start()
    pool.wait_for_shares(1)
    login = next(call["params"] for call in pool.requests if call["method"] == "mining.authorize")
    assert login == [HOSTILE, "secret " + HOSTILE + "\n[rig]"]
    assert "secret" not in hive.log.read_text() and not (hive.folder / "x").exists()
    assert (hive.folder / "adit.toml").stat().st_mode & 0o777 == 0o600

    worker = wait_for(lambda: hive.status()["devices"][0]["pid"])
    screen.send_signal(signal.SIGHUP)
    wait_for(lambda: not is_running(worker) and not hive.socket.exists())


def test_spare_pools_and_hives_names_of_algorithms(hive: Hive) -> None:
    hive.configure(" one.example:1\r\nstratum+ssl://two.example:2 ", algo="equihash 144/5")
    assert [(pool["url"], pool["algo"]) for pool in hive.effective_config()["pool"]] == [
        ("stratum+tcp://one.example:1", "equihash_144_5"),
        ("stratum+ssl://two.example:2", "equihash_144_5"),
    ]


def test_stats_of_equihash_on_a_card_without_readings() -> None:
    card = {"rate": 61.5, "pci": "0000:c1:00.0", "temp_c": None, "fan_percent": None}
    status = {"rate": 61.5, "uptime_s": 1.9, "algo": "equihash_144_5", "devices": [card]}
    output = run("jq", "-cf", ROOT / "packaging/hive/stats.jq", input=json.dumps(status)).stdout
    khs, stats = map(json.loads, output.splitlines())
    assert (khs, stats["hs"], stats["algo"]) == (0.0615, [61.5], "equihash 144/5")
    assert (stats["temp"], stats["fan"], stats["bus_numbers"]) == ([0], [0], [193])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": ""}, "it needs a [[pool]] section with url"),
        ({"template": ""}, "pool.user: is missing"),
        ({"algo": "no-such"}, "unknown algorithm 'no-such'"),
        ({"extra": "--backend cpu\n[rig]\nnmae = 'x'"}, "adit.toml:3: rig.nmae: unknown key"),
        ({"extra": "-p 'open"}, "extra config cannot be read"),
        ({"extra": "--backend cpu -d $(touch${IFS}x)"}, "$(touch${IFS}x)"),
    ],
)
def test_a_bad_flight_sheet_is_refused_in_the_log(hive: Hive, fields: dict[str, str], cause: str) -> None:
    hive.configure(**{"url": "127.0.0.1:1", "extra": "--backend cpu", **fields})
    assert run(hive.folder / "h-run.sh", timeout=30).returncode == 2
    assert cause in hive.log.read_text() and not (hive.folder / "x").exists()
