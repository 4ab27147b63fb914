"""A running miner under a real Prometheus."""

import contextlib
import json
import math
import re
import shutil
import subprocess
import urllib.parse
from pathlib import Path

import pytest

from harness.miner import RELEASE, ROOT, wait_for
from harness.nvml import Nvml
from harness.pool import Pool, difficulty_for
from harness.ports import fetch, free_port, is_listening
from harness.prices import listing, write_prices
from harness.rig import Rig, pool_section, public_copies

MONITORING = ROOT / "config/monitoring"
MARKUP = '<img src=x onerror="window.hacked=1"></script>\\'


@pytest.fixture
def stack():
    with contextlib.ExitStack() as exits:
        yield exits


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def rig(stack):
    nvml = stack.enter_context(Nvml(cards=3))
    for card, (name, temp_c) in enumerate([("RTX 3070", 61), ("RTX 3070", 64), ("RTX 3060 Ti", 58)]):
        nvml.set(card, name=f"Stand-in {name}", temp_c=temp_c, watts=2 * temp_c)
    return stack.enter_context(Rig(nvml, stack.enter_context(public_copies(RELEASE))))


@pytest.fixture
def start(stack, rig, port):
    """Mines at a spare pool, since the first refuses the login and quotes the user."""

    def start(name="rig01", user="wallet", expected_gpus=3):
        picky = stack.enter_context(Pool(accept_login=False))
        spare = stack.enter_context(Pool(difficulty=difficulty_for(300_000)))
        pools = pool_section(picky.url).replace('"wallet"', json.dumps(user)) + pool_section(
            spare.url, "spare"
        )
        write_prices(rig.folder / "coins.json", listing("AAA", 1e-12))
        pools += (
            'coin = "AAA"\n[power]\nprice_per_kwh = 0.1\n[profit]\nsource = "coins.json"\nbtc_price = 8e4\n'
        )
        sections = (
            f"[rig]\nname = {json.dumps(name)}\nexpected_gpus = {expected_gpus}\n[api]\nlisten = {port}"
        )
        miner = rig.start(pools + sections, "-d", "0,1,2", binary=RELEASE)
        miner.wait_until_mining(0, 1, 2)
        wait_for(lambda: miner.card(2)["money"]["profit_per_day"])
        return miner

    return start


def promtool(*arguments, **options):
    result = subprocess.run(["promtool", *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def test_promtool_passes_the_config_and_the_rules():
    promtool("check", "config", MONITORING / "prometheus.yml")
    promtool("test", "rules", Path(__file__).with_name("alerts_test.yml"))


def test_prometheus_scrapes_a_miner_and_answers_every_query(start, stack, rig, port, tmp_path):
    rig.nvml.set(0, memory_temp_c=70)
    start(name=MARKUP + "é", expected_gpus=4)
    text = fetch(port, "/metrics").text
    promtool("check", "metrics", input=text)
    names = set(re.findall(r"# TYPE (\S+)", text))
    assert set(re.findall(r"adit_\w+", (MONITORING / "alerts.yml").read_text())) <= names
    assert set(re.findall(r"`(adit_\w+)`", (ROOT / "docs/monitoring.md").read_text())) >= names

    shutil.copy(MONITORING / "alerts.yml", tmp_path)
    config = (MONITORING / "prometheus.yml").read_text().replace("15s", "1s")
    config, lists = re.subn(r"targets: .*", f'targets: ["127.0.0.1:{port}"]', config)
    assert lists == 1
    (tmp_path / "prometheus.yml").write_text(config)
    web = free_port()
    command = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    server = subprocess.Popen([*command, f"--web.listen-address=127.0.0.1:{web}"], cwd=tmp_path)
    stack.enter_context(server)
    stack.callback(server.kill)
    wait_for(lambda: is_listening(web) and fetch(web, "/-/ready").status == 200)

    def query(expression):
        return fetch(web, "/api/v1/query?query=" + urllib.parse.quote(expression)).json()["data"]["result"]

    wait_for(lambda: query("count_over_time(adit_info[1m]) >= 3"), 60)
    assert query("adit_info")[0]["metric"]["rig"] == MARKUP + "é"
    assert {series["metric"]["alertname"] for series in wait_for(lambda: query("ALERTS"))} == {
        "AditCardMissing"
    }
    [group] = fetch(web, "/api/v1/rules").json()["data"]["groups"]
    assert {rule["health"] for rule in group["rules"]} == {"ok"}

    dashboard = json.loads((MONITORING / "grafana-dashboard.json").read_text())
    rigs = dashboard["templating"]["list"][1]
    series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", rigs["query"]).groups()
    assert query(series)[0]["metric"][label] == f"127.0.0.1:{port}"
    assert dashboard["panels"] and all(panel["targets"] for panel in dashboard["panels"])
    for target in [target for panel in dashboard["panels"] for target in panel["targets"]]:
        found = query(target["expr"].replace("$instance", rigs["allValue"]).replace("$__rate_interval", "1m"))
        assert found and all(math.isfinite(float(series["value"][1])) for series in found), target
        assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= found[0]["metric"].keys(), target
