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

from harness.equihash import EquihashPool
from harness.login_pools import QuantusPool
from harness.miner import RELEASE, ROOT, is_running, run, wait_for
from harness.nvml import Nvml
from harness.opencl import INTEL, ROCM, StandIn, needs_pocl
from harness.pool import Pool
from harness.ports import free_port
from harness.sysfs import Sysfs

Start = Callable[[], subprocess.Popen]
HOSTILE = "a\"b\\c'd $(touch x) `touch x` <b>&é"
PIN = "sha256//" + "A" * 43 + "="
OTHER_PIN = "sha256//" + "B" * 43 + "="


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

    def pools(self, *keys: str) -> list[tuple]:
        return [tuple(pool[key] for key in keys) for pool in self.effective_config()["pool"]]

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


@needs_pocl
def test_the_stats_of_amd_and_intel_cards(
    hive: Hive, start: Start, stack: ExitStack, sysfs: Sysfs, monkeypatch: pytest.MonkeyPatch
) -> None:
    opencl = stack.enter_context(StandIn())
    opencl.add(INTEL, "0000:00:02.0", integrated=True)
    opencl.add(INTEL, "0000:03:00.0")
    opencl.add(ROCM, "0000:8a:00.0")
    sysfs.add_i915("0000:00:02.0")
    sysfs.add_i915("0000:03:00.0")["hwmon/temp1_input"] = 61_000
    sysfs.add_amdgpu("0000:8a:00.0")
    for name, value in (opencl.environment | sysfs.environment).items():
        monkeypatch.setenv(name, value)
    hive.configure(stack.enter_context(EquihashPool(port=free_port())).url, algo="equihash 48/5")
    start()

    def with_all() -> Any:
        stats = hive.stats()[1]
        return stats and all(stats["hs"] + stats["temp"]) and stats

    stats = wait_for(with_all, 120)
    # An Arc gives its fan's speed in rpm alone, and Hive OS takes a percentage.
    assert (stats["bus_numbers"], stats["temp"], stats["fan"]) == ([138, 3], [55, 61], [40, 0])
    assert stats["algo"] == "equihash 48/5"


def test_a_flight_sheet_for_quantus(hive: Hive, start: Start) -> None:
    with QuantusPool() as pool:
        hive.configure(pool.url, "wallet", algo="qpow", extra="--backend cpu -w rig7")
        start()
        pool.wait_for_shares(1)
        assert pool.requests[0]["params"]["login"] == "wallet.rig7"
        assert wait_for(lambda: (both := hive.stats())[0] and both)[1]["algo"] == "quantus"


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


def test_backup_pools_and_hives_names_of_algorithms(hive: Hive) -> None:
    hive.configure(" one.example:1\r\nstratum+ssl://two.example:2 ", algo="equihash 144/5")
    assert [(pool["url"], pool["algo"]) for pool in hive.effective_config()["pool"]] == [
        ("stratum+tcp://one.example:1", "equihash_144_5"),
        ("stratum+ssl://two.example:2", "equihash_144_5"),
    ]


def test_keys_at_the_top_are_for_all_pools_and_a_numbered_section_is_for_one(hive: Hive) -> None:
    extra = f"""
        tls_pin = "{PIN}"
        --backend cpu
        dialect = "eth_proxy"
        rig.name = "garage"
        power = {{cap_w = 500}}
        [pool.3]
        tls_pin = "{OTHER_PIN}"
        user = "other"
        [network]
        failback_s = 7
        [pool.2]
        dialect = "ethereum_stratum"
    """
    hive.configure("stratum+ssl://a.example:1 b.example:2 stratum+ssl://c.example:3", algo="etc", extra=extra)
    assert hive.pools("name", "tls_pin", "dialect", "user") == [
        ("a.example:1", PIN, "eth_proxy", "wallet.rig"),
        ("b.example:2", "", "ethereum_stratum", "wallet.rig"),
        ("c.example:3", OTHER_PIN, "eth_proxy", "other"),
    ]
    config = hive.effective_config()
    assert config["rig"]["name"] == "garage" and config["power"]["cap_w"] == 500
    assert config["network"]["failback_s"] == 7


@pytest.mark.parametrize("header", ["", "[pool.1]"])
@pytest.mark.parametrize(
    ("url", "keys"),
    [
        ("a.example:1", {"name": "main", "user": "me", "difficulty_factor": 2, "algo": "heavy", "vote": 7}),
        ("a.example:1", {"extranonce_subscribe": False, "redirect_hosts": ["b.example"]}),
        ("a.example:1", {"algo": "equihash_192_7", "personalization": "ZERO_PoW"}),
        ("https://a.example:1", {"address": "x", "cookie_file": "/no/.cookie", "tls_ca_file": __file__}),
    ],
)
def test_any_key_of_a_pool_can_be_set(hive: Hive, header: str, url: str, keys: dict[str, Any]) -> None:
    hive.configure(url, extra="\n".join([header, *(f"{key} = {json.dumps(keys[key])}" for key in keys)]))
    assert hive.pools(*keys) == [tuple(keys.values())]


def test_a_pool_section_sets_a_pool_of_the_sheet_or_adds_the_last_backup(hive: Hive) -> None:
    added = '[[pool]]\nurl = "stratum+tcp://last.example:9"\nuser = "own"\nalgo = "kawpow"\n'
    listed = f'[[pool]]\ntls_pin = "{PIN}"\nurl = "stratum+tls://B.example:2"'
    hive.configure("a.example:1 stratum+ssl://b.example:2 c.example:3", extra=added + listed)
    assert hive.pools("name", "user", "tls_pin") == [
        ("a.example:1", "wallet.rig", ""),
        ("b.example:2", "wallet.rig", PIN),
        ("c.example:3", "wallet.rig", ""),
        ("last.example:9", "own", ""),
    ]
    hive.configure("", extra=added)
    assert hive.pools("name") == [("last.example:9",)]


@pytest.mark.parametrize("separator", [" ", "\r\n", ",", ", ", ";", " ;\t", "\u00a0"])
def test_many_pools_keep_their_order(hive: Hive, separator: str) -> None:
    names = [f"p{number}.example:1" for number in (9, 12, 1, 9, 10, 2, 7, 3, 11, 5, 4, 8)]
    extra = '[pool.10]\nuser = "tenth"\n[pool.4]\nuser = "fourth"'
    hive.configure(separator.join(names) + separator, template="w", extra=extra)
    users = [{4: "fourth", 10: "tenth"}.get(number, "w") for number in range(1, 13)]
    assert hive.pools("name", "user") == list(zip(names, users, strict=True))


def test_a_comma_in_a_nodes_path_starts_no_pool(hive: Hive) -> None:
    hive.configure("http://node.example:1/a,b;c,stratum+tcp://b.example:2")
    assert hive.pools("name") == [("node.example:1",), ("b.example:2",)]
    assert '"http://node.example:1/a,b;c"' in (hive.folder / "adit.toml").read_text()


def test_a_pasted_flight_sheet_acts_like_a_clean_one(hive: Hive) -> None:
    clean = 'dialect = "eth_proxy"\n-d 0\n[pool.2]\nuser = "b"\nredirect_hosts = ["c", "d"]'
    hive.configure("a:1 b:2", algo="etchash", extra=clean)
    expected = hive.effective_config()
    pasted = (
        '\ufeff Dialect\u00a0= "eth_proxy" \r\n\u00a0-d\u00a00\r\n\r\n [ Pool.2 ] # [backup\r\n'
        '\tUSER="b"\r\nredirect_hosts = [ # ]\r\n  "c",\r\n  "d",\r\n]\r'
    )
    hive.configure("\ufeffa:1\r\nb:2\r", " wallet.rig\r", algo="\ufeffetchash \r", extra=pasted)
    assert hive.effective_config() == expected
    assert (hive.folder / "adit.flags").read_text() == " -d 0\n"


def test_a_pools_own_login_reaches_it_as_it_was_typed(hive: Hive, start: Start, pool: Pool) -> None:
    password = "é[\n-d 9\n[pool.7]\nuser = 'x' # $(touch x) "
    extra = f"--backend cpu\n[pool.2]\npassword = '''{password}'''\nuser = {json.dumps(HOSTILE + '[')}"
    hive.configure(f"127.0.0.1:{free_port()} {pool.url}", password="the sheet's", extra=extra)
    start()
    pool.wait_for_shares(1)
    login = next(call["params"] for call in pool.requests if call["method"] == "mining.authorize")
    assert login == [HOSTILE + "[", password] and not (hive.folder / "x").exists()


def test_another_miners_whole_line_in_the_extra_config(hive: Hive, start: Start, pool: Pool) -> None:
    line = f"./miner --algo sha256d --server 127.0.0.1 --port {pool.port} --user me.rig --pec 1\r\n"
    hive.configure("", template="", algo="", extra=line + "--backend cpu")
    start()
    pool.wait_for_shares()
    assert pool.requests[1]["params"] == ["me.rig", "x"]
    wait_for(lambda: "--pec: has no effect here" in hive.log.read_text())


def test_other_miners_flags_and_schemes_apply_to_the_sheets_pools(hive: Hive, start: Start) -> None:
    urls = "ethproxy+ssl://127.0.0.1:1 ssl://127.0.0.1:2 127.0.0.1:3"
    hive.configure(urls, algo="", extra=f"--backend cpu --tls on\ncoin = 'etc'\ntls_pin = '{PIN}'")
    assert hive.pools("algo", "dialect", "tls_pin") == [
        ("etchash", "eth_proxy", PIN),
        ("etchash", "auto", PIN),
        ("etchash", "auto", ""),
    ]
    start()
    assert [pool["url"] for pool in hive.status()["pools"]] == [f"stratum+ssl://127.0.0.1:{n}" for n in "123"]


def test_a_corrected_flight_sheet_mines(hive: Hive, start: Start, pool: Pool) -> None:
    hive.configure(pool.url, extra="[pool.2]")
    assert run(hive.folder / "h-run.sh", timeout=30).returncode == 2
    hive.configure(pool.url, extra="--backend cpu\n[pool.1]")
    start()
    pool.wait_for_shares(1)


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
        ({"extra": "redirect_hosts = [\n'a',\n]\n[rig]\nnmae = 'x'"}, "adit.toml:5: rig.nmae: unknown key"),
        ({"extra": "dialekt = 'eth_proxy'"}, "pool.dialekt: unknown key; did you mean 'dialect'?"),
        ({"extra": "dialect = eth_proxy"}, 'text goes in "straight quotes"'),
        ({"extra": "user = 'a'\nuser = 'b'"}, "user: error while parsing key-value pair: cannot redefine"),
        ({"extra": f"tls_pin = '{PIN}'"}, "pool.tls_pin: needs a url that starts with stratum+ssl://"),
        ({"extra": "\n[pool.2]\nuser = 'a'"}, "extra config, line 2: there is no pool 2"),
        ({"extra": "[pool.0]"}, "there is no pool 0: pools count from 1"),
        ({"extra": "[[pool]]\ndialect = 'auto'"}, "line 1: [[pool]] has no url"),
        ({"extra": "[pool.1]\nurl = '127.0.0.1:2'"}, "line 2: url: put it into the pool URL field"),
        ({"extra": "pool.dialect = 'auto'"}, "line 1: keys for all pools go at the top"),
        ({"extra": "[pool.main]"}, "under [pool.1], [pool.2]"),
        ({"extra": "-o stratum+tcp://127.0.0.1:2\nuser = 'a'"}, "line 2: -o replaces the pools"),
        ({"extra": "--pool 127.0.0.1:2\nuser = 'a'"}, "line 2: -o replaces the pools"),
        ({"extra": "--backend cpu --cclk 1200"}, "set core_clock_mhz in [[gpu]]"),
        ({"url": "", "extra": "user = 'a'"}, "the pool URL field, which is empty"),
    ],
)
def test_a_bad_flight_sheet_is_refused_in_the_log(hive: Hive, fields: dict[str, str], cause: str) -> None:
    hive.configure(**{"url": "127.0.0.1:1", "extra": "--backend cpu", **fields})
    assert run(hive.folder / "h-run.sh", timeout=30).returncode == 2
    assert cause in hive.log.read_text() and not (hive.folder / "x").exists()
