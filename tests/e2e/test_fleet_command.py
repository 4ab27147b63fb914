"""`adit fleet`, against a miner and against servers that give fixed answers."""

import json
import re
import socket
import threading

import pytest

from harness.miner import RELEASE, SANITIZED, run, wait_for
from harness.ports import free_port
from harness.prices import listing, write_prices
from harness.rig import pool_section
from harness.web_server import WebServer


def old_status(name="old", **changes):
    """With no field that came after 0.1.0."""
    card = {"state": "mining", "algo": "quark", "rate": 30e6, "unit": "H/s", "temp_c": 70}
    status = {"version": "0.1.0", "rig": name, "state": "mining", "watts": 250, "notices": []}
    return status | {"devices": [card, card]} | changes


def cells(line):
    return re.split(r" {2,}", line[2:])


@pytest.fixture
def serve(stack):
    def serve(answer, path="/status"):
        return f"127.0.0.1:{stack.enter_context(WebServer({path: answer})).server_port}"

    return serve


def test_a_miner_and_an_older_rig_add_up(rig, pool, serve):
    port = free_port()
    sections = f'[rig]\nname = "shed"\n[power]\nprice_per_kwh = 0.25\n[api]\nlisten = {port}\n'
    write_prices(rig.folder / "coins.json", listing("BTC", 1e-11))
    prices = '[profit]\nsource = "coins.json"\nbtc_price = 84000\n'
    miner = rig.start(pool_section(pool.url) + 'coin = "BTC"\n' + sections + prices, "-d", "0,1")
    miner.wait_until_mining(0, 1)
    wait_for(lambda: all(card["money"]["profit_per_day"] for card in miner.status()["devices"]))
    addresses = [f"127.0.0.1:{port}", serve(old_status())]

    result = run(SANITIZED, "fleet", *addresses, f"http://127.0.0.1:{port}/#top", "--json", "--timeout", 60)
    assert (result.returncode, result.stderr) == (0, "")
    report = json.loads(result.stdout)
    (shed, old), total = report["rigs"], report["total"]
    assert [(each["address"], each["rig"], each["ok"]) for each in (shed, old)] == [
        (addresses[0], "shed", True),
        (addresses[1], "old", True),
    ]
    assert total["rates"] == [{"algo": "quark", "rate": 60e6, "unit": "H/s"}, *shed["rates"]]
    assert shed["rates"][0]["algo"] == "sha256d" and shed["rates"][0]["rate"] > 0
    assert (total["watts"], total["cards_mining"], total["answered"]) == (490, 4, 2)
    assert total["money"] == shed["money"] and total["money"]["cost_per_day"] == pytest.approx(1.44)
    assert old["money"]["cost_per_day"] is None

    *_, heading, row, _, _, money_heading, _, _, money_row = miner.command("status").stdout.splitlines()
    card = dict(zip(cells(heading), cells(row), strict=True))
    assert (card["algo"], card["core/mem MHz"]) == ("sha256d", "1800/7000")
    assert money_heading.split()[2:] == ["revenue/day", "cost/day", "profit/day", "kWh"]
    label, revenue, cost, profit, _ = money_row.split()
    assert (label, cost) == ("rig", "1.44") and float(revenue) > 0
    assert float(profit) == pytest.approx(float(revenue) - 1.44, abs=0.011)

    # What was asked for is no trouble, and heat is.
    miner.command("pause", "-d", 1)
    assert miner.status()["notices"]
    assert run(RELEASE, "fleet", addresses[0], "--timeout", 60).returncode == 0
    rig.nvml.set(0, temp_c=95)
    wait_for(lambda: miner.card()["state"] == "hot")
    result = run(RELEASE, "fleet", addresses[0], "--timeout", 60)
    assert result.returncode == 1 and re.search(r"^! 127.* 95 C .* card 0 is too hot", result.stdout, re.M)


def test_the_table_has_a_line_for_each_rig_and_totals(serve):
    def money(revenue, cost):
        figures = {"revenue_per_day": revenue, "cost_per_day": cost, "profit_per_day": revenue - cost}
        return {"revenue_btc_per_day": revenue / 1e5} | figures

    note = "card 1 is building its DAG"
    well = serve(old_status("attic", money=money(3, 1), notices=[note], notes=[note]))
    short = {"missing": "a card is missing", "missing_cards": 1, "notices": ["a card is missing", "another"]}
    unwell, dead = serve(old_status("barn", money=money(2, 2.5), **short)), f"127.0.0.1:{free_port()}"
    result = run(RELEASE, "fleet", well, unwell, dead, "--timeout", 60)
    lines = result.stdout.splitlines()
    assert result.returncode == 1 and [line[0] for line in lines] == list("  !! ")
    assert [" | ".join(cells(line)) for line in lines] == [
        "address | rig | state | cards | rate | hottest | power | revenue/day | cost/day | profit/day"
        " | problem",
        f"{well} | attic | mining | 2/2 | quark 60 MH/s | 70 C | 250 W | 3.00 | 1.00 | 2.00",
        f"{unwell} | barn | mining | 2/3 | quark 60 MH/s | 70 C | 250 W | 2.00 | 2.50 | -0.50"
        " | a card is missing (and 1 more)",
        f"{dead} | NO ANSWER | - | - | - | - | - | - | cannot connect",
        "total | 2 of 3 up | 4/5 | quark 120 MH/s | 70 C | 500 W | 5.00 | 3.50 | 1.50",
    ]

    in_bitcoin = serve(old_status(money={"revenue_btc_per_day": 1e-5}))
    assert "0.00004000 BTC" in run(RELEASE, "fleet", well, in_bitcoin).stdout.splitlines()[-1]


def test_all_are_asked_at_once_and_a_silent_one_is_given_up(serve):
    together = threading.Barrier(5, timeout=30)
    addresses = [serve(lambda: [together.wait(), old_status()][1]) for _ in range(5)]
    assert run(RELEASE, "fleet", *addresses, "--timeout", 60).returncode == 0

    with socket.create_server(("127.0.0.1", 0)) as silent:
        result = run(RELEASE, "fleet", silent.getsockname()[1], "--timeout", 0.2, "--json")
    (rig,) = json.loads(result.stdout)["rigs"]
    assert (result.returncode, rig["answered"], rig["error"]) == (1, False, "timeout: no answer in 0.2 s")


def test_more_rigs_than_are_asked_at_once(stack):
    server = stack.enter_context(WebServer({f"/{n}/status": old_status() for n in range(140)}))
    urls = [f"http://127.0.0.1:{server.server_port}/{n}" for n in range(140)]
    assert json.loads(run(RELEASE, "fleet", *urls, "--json", "--timeout", 60).stdout)["total"]["ok"] == 140


def test_nonsense_is_marked_and_a_rigs_text_steers_no_terminal(serve):
    nonsense = [b"", b"<html>", b"{}", b"[]", b"[" * 100_000, {"devices": []}, old_status(devices=3)]
    nonsense += [old_status(watts=1e300), old_status(devices=[{}] * 5000)]
    errors = {serve(body): "what it answers is no status of adit" for body in nonsense}
    errors[serve(b" " * 2_000_000)] = "its answer is larger than 1 MB"
    errors[serve(old_status(), "/other")] = "it answers with HTTP status 404"
    text = "\x1b[2J\n\u202e" + "x" * 5000
    card = {"state": "mining", "algo": text, "unit": text, "rate": -1e29}
    hostile = serve(old_status(text, state=text, notices=[text], devices=[card], uptime_s=1e29))

    result = run(SANITIZED, "fleet", *errors, hostile, "--timeout", 60)
    assert (result.returncode, result.stderr) == (1, "")
    _, *refused, shown, total = result.stdout.splitlines()
    assert {cells(line)[0]: cells(line)[-1] for line in refused} == errors
    assert all(line.startswith("! ") and "NO ANSWER" in line for line in refused)
    assert shown.isprintable() and len(shown) < 400 and "?[2J??xxx" in shown
    assert total.isprintable() and "1 of 12 up" in total


def test_addresses_as_people_paste_them(serve):
    address, behind_proxy = serve(old_status()), serve(old_status(), "/rig1/status")
    port = address.partition(":")[2]
    forms = [f" {address} ", f"{address}/", port, f"localhost:{port}", f"HTTP://{address}/status?a=1"]
    result = run(RELEASE, "fleet", *forms, f"http://{behind_proxy}/rig1/", "--json", "--timeout", 60)
    assert [rig["address"] for rig in json.loads(result.stdout)["rigs"] if rig["ok"]] == [
        address,
        f"http://{behind_proxy}/rig1/",
    ]
    for wrong in ["", "127.0.0.1:0", "127.0.0.1:70000", "127.0.0.1:x", "ftp://127.0.0.1", "[::1"]:
        result = run(RELEASE, "fleet", address, wrong)
        assert (result.returncode, result.stdout) == (2, "") and f"'{wrong}' is no rig's" in result.stderr
    result = run(RELEASE, "fleet", f"http://owner:secret@{address}/")
    assert result.returncode == 2 and "no user or password" in result.stderr and "secret" not in result.stderr


@pytest.mark.parametrize(
    ("host", "forms"), [("127.0.0.1", ["127.0.0.1"]), ("::1", ["::1", "[::1]", "[::1]:4067"])]
)
def test_the_default_port(host, forms, stack):
    try:
        server = stack.enter_context(WebServer({"/status": old_status()}, host, 4067))
    except OSError as error:
        pytest.skip(f"cannot listen on port 4067 of {host}: {error}")
    for form in forms:
        assert run(RELEASE, "fleet", form, "--timeout", 60).returncode == 0
    assert server.asked == ["/status"] * len(forms)
