"""kWh, prices, switching and resting. The stand-in's cards draw 120 W, and mine on the CPU."""

import time

import pytest
from pytest import approx

from harness.miner import wait_for
from harness.pool import difficulty_for
from harness.ports import metrics
from harness.prices import listing, price_list, write_prices
from harness.rig import pool_section
from harness.web_server import WebServer

# In bitcoin a day, for one hash a second.
PAY = 1e-14
QUICK = "refresh_s = 1\nmeasure_s = 1\nstay_s = 1\n"


@pytest.fixture
def prices(rig):
    return rig.folder / "coins.json"


def coin_section(pool, tag, algo="sha256d"):
    return f'{pool_section(pool.url, tag.lower(), algo)}coin = "{tag}"\n'


def reload(miner, config):
    miner.config.write_text(config)
    result = miner.command("reload")
    assert result.returncode == 0, result.stderr
    return result


def status_when(miner, condition):
    try:
        return wait_for(lambda: condition(status := miner.status()) and status, 60)
    except TimeoutError:
        raise AssertionError(f"{miner.status()}\n{miner.log}") from None


def wait_for_notice(miner, text):
    return status_when(miner, lambda status: any(text in notice for notice in status["notices"]))


def wait_for_choice(miner, text):
    return status_when(miner, lambda status: all(text in card["choice"] for card in status["devices"]))


def wait_for_pool(miner, name):
    status_when(miner, lambda status: all(card["pool"] == name for card in status["devices"]))


def choices(miner):
    return [(each["subject"], each["text"]) for each in miner.incidents() if each["kind"] == "choice"]


def test_the_money_of_each_card_and_the_rig(rig, nvml, pool, prices, free_port):
    nvml.set(1, watts=200)
    write_prices(prices, listing("AAA", 9 * PAY, "Scrypt"), listing("AAA", PAY))
    base = f"{coin_section(pool, 'aaa')}[api]\nlisten = {free_port}\n[power]\nprice_per_kwh = 0.25\n"
    source = '[profit]\nsource = "coins.json"\n'
    miner = rig.start(f"{base}{source}btc_price = 80000\n", "-d", "0,1")

    status = status_when(
        miner, lambda now: all(card["money"]["profit_per_day"] and card["rate"] for card in now["devices"])
    )
    for card, cost in zip(status["devices"], [0.72, 1.2], strict=True):
        revenue = card["rate"] * PAY * 80000
        assert card["money"] == approx(
            {
                "revenue_btc_per_day": card["rate"] * PAY,
                "revenue_per_day": revenue,
                "cost_per_day": cost,
                "profit_per_day": revenue - cost,
            },
            rel=1e-9,
            abs=0,
        )
    assert status["money"]["profit_per_day"] == approx(status["rate"] * PAY * 80000 - 1.92)
    assert status["pools"][0]["coin"] == "AAA" and status["notices"] == []
    series = metrics(free_port)
    assert series["adit_price_per_kwh"] == 0.25 and series["adit_cost_per_day"] == approx(1.92)
    assert series["adit_profit_per_day"] == approx(series["adit_revenue_btc_per_day"] * 80000 - 1.92)
    assert series['adit_card_profit_per_day{card="1"}'] == approx(
        series['adit_card_revenue_per_day{card="1"}'] - 1.2
    )

    reload(miner, f"{base}[[schedule]]\nprice_per_kwh = 0.5\n")
    money = status_when(miner, lambda now: now["power"]["price_per_kwh"] == 0.5)["money"]
    assert money["cost_per_day"] == approx(3.84) and money["revenue_btc_per_day"] is None

    # Both cards lose money, but nothing says so in the owner's currency.
    result = reload(miner, f"{base}{source}pause_at_loss = true\n{QUICK}")
    assert "pause_at_loss: has no effect without profit.btc_price" in result.stderr
    status = status_when(miner, lambda now: now["money"]["revenue_btc_per_day"])
    assert [name for name, value in status["money"].items() if value is not None] == ["revenue_btc_per_day"]
    assert "adit_profit_per_day" not in metrics(free_port)
    status = status_when(miner, lambda now: now["uptime_s"] > status["uptime_s"] + 5)
    assert status["state"] == "mining" and miner.incidents() == []

    first, second = (card["energy_kwh"] for card in status["devices"])
    assert second == approx(first * 200 / 120) and status["energy_kwh"] == approx(first + second)
    assert 3 < status["energy_kwh"] * 3.6e6 / 320 <= status["uptime_s"]
    assert metrics(free_port)["adit_energy_joules_total"] >= status["energy_kwh"] * 3.6e6
    miner.stop()
    again = status_when(rig.start(None, "-d", "1"), lambda now: now["devices"][0]["energy_kwh"])
    assert again["energy_kwh"] >= status["energy_kwh"] and again["devices"][0]["energy_kwh"] >= second


@pytest.mark.slow
def test_cards_follow_the_best_price_and_the_config_when_there_is_none(rig, start_pool, prices):
    pools = {tag: start_pool(difficulty=difficulty_for(5000)) for tag in ["AAA", "BBB"]}
    write_prices(prices, listing("AAA", PAY), listing("BBB", 2 * PAY))
    sections = "".join(coin_section(pool, tag) for tag, pool in pools.items())
    miner = rig.start(f'{sections}[profit]\nsource = "{prices}"\nswitch = true\n{QUICK}', "-d", "0,1")

    wait_for_choice(miner, "chose BBB at pool bbb, which pays 0.0000")
    wait_for(lambda: pools["BBB"].shares)
    status = status_when(miner, lambda now: [pool["state"] for pool in now["pools"]] == ["standby", "mining"])
    assert not any(card["on_backup"] for card in status["devices"])
    assert status["pools"][0]["accepted"] > 0 and status["notices"] == []

    write_prices(prices, listing("AAA", 4 * PAY), listing("BBB", 2 * PAY))
    wait_for_pool(miner, "aaa")
    assert choices(miner)[-1][1].endswith(" BTC for BBB at pool bbb")

    good = [listing("AAA", 4 * PAY), listing("BBB", 8 * PAY)]
    for bad, notice in [
        ([{**each, "timestamp": time.time() - 7300} for each in good], "no price for AAA: it is stale"),
        ([good[1]], "no price for AAA: it is not listed; the config's order is in force"),
        ([good[0], listing("BBB", 100 * PAY)], "no price for BBB: it is absurd, having risen"),
    ]:
        write_prices(prices, *good)
        wait_for_pool(miner, "bbb")
        write_prices(prices, *bad)
        wait_for_notice(miner, notice)
        wait_for_pool(miner, "aaa")
    miner.wait_until_mining(0, 1)
    assert ("cards 0, 1", "back on the config's order, as AAA at pool aaa has no usable price") in choices(
        miner
    )
    assert {each["kind"] for each in miner.incidents()} == {"choice", "prices"}
    assert all(card["restarts"] == 0 for card in miner.status()["devices"])


@pytest.mark.slow
def test_a_card_is_measured_on_each_algorithm_and_a_dead_pool_holds_nothing_up(rig, nvml, start_pool, prices):
    """Scrypt's price for a hash is the higher, but its hashes are far slower."""
    first, dead, fast = (
        start_pool(check_hash=False),
        start_pool(),
        start_pool(difficulty=difficulty_for(5000)),
    )
    dead.close()
    write_prices(prices, listing("LTC", 3 * PAY, "Scrypt"), listing("DASH", PAY, "X11"), listing("AAA", PAY))
    sections = (
        coin_section(first, "LTC", "scrypt") + coin_section(dead, "DASH", "x11") + coin_section(fast, "AAA")
    )
    miner = rig.start(f'{sections}[profit]\nsource = "{prices}"\nswitch = true\n{QUICK}')
    wait_for(lambda: fast.shares, 60)
    assert "measuring LTC at pool ltc" in miner.log
    wait_for_choice(miner, "measuring AAA at pool aaa")
    status_when(miner, lambda now: now["devices"][0]["on_backup"])

    start_pool(port=dead.port, check_hash=False)
    reload(miner, f"{miner.config.read_text()}[network]\nfailback_s = 1\n")
    wait_for_choice(miner, "chose AAA at pool aaa")
    wait_for_pool(miner, "aaa")
    assert "measuring DASH at pool dash" in miner.log and len(choices(miner)) == 1


def test_a_card_that_loses_money_rests(rig, nvml, pool, stack):
    server = stack.enter_context(WebServer({}))
    url = f"http://127.0.0.1:{server.server_port}"
    coins, asic = "/coins.json?token=hush1", "/hush2/asic.json"
    # The cards earn 1e-9 to 1e-6 BTC a day, so from 1 to 1,000, and card 1 pays 24,000 for its power.
    server.answers[coins] = price_list(listing("AAA", 10 * PAY))
    server.answers[asic] = price_list(listing("BTC", 0, exchange_rate=1e9))
    nvml.set(0, watts=0)
    nvml.set(1, watts=1000)
    config = (
        f"{coin_section(pool, 'AAA')}[power]\nprice_per_kwh = 1000\n[profit]\npause_at_loss = true\n{QUICK}"
        f'source = "{url}{coins}"\nbtc_price = "{url}{asic}"\n'
    )
    miner = rig.start(config, "-d", "0,1")
    wait_for_notice(miner, "card 1: resting, as mining would lose money")
    miner.wait_until_mining(0)
    assert (miner.card(1)["state"], miner.card(1)["paused_by"]) == ("paused", "loss")
    assert miner.command("resume").stdout == "resumed, but pause_at_loss still rests card 1\n"
    [(subject, text)] = choices(miner)
    assert subject == "card 1" and text.endswith(" a day for 24000.00 of power")

    good = server.answers.pop(coins)
    wait_for_notice(miner, "HTTP status 404; the last ones hold until they are stale")
    assert miner.card(1)["state"] == "paused"
    server.answers[coins] = good
    server.answers[asic] = price_list(listing("BTC", 0, exchange_rate=1e9, lagging=True))
    wait_for_notice(miner, "no price for BTC: it is stale")
    miner.wait_until_mining(1)
    assert choices(miner)[-1][1].startswith("no longer resting, as ")

    server.answers[asic] = price_list(listing("BTC", 0, exchange_rate=1e9))
    wait_for_notice(miner, "card 1: resting")
    reload(miner, f"{config}[[schedule]]\nprice_per_kwh = 0\n")
    miner.wait_until_mining(1)
    assert choices(miner)[-1][1].endswith(" a day for 0.00 of power")
    shown = [miner.log, miner.status(), miner.incidents(), miner.command("doctor", "-c", miner.config).stdout]
    assert "hush" not in str(shown)


def test_a_list_that_cannot_be_read_or_believed_is_reported(rig, pool, prices):
    miner = rig.start(f'{coin_section(pool, "AAA")}[profit]\nsource = "{prices}"\nrefresh_s = 1\n')
    wait_for_notice(miner, f"{prices} cannot be read: No such file or directory")
    prices.write_text("<html>")
    prices.chmod(0o644)
    wait_for_notice(miner, "cannot be read: it is not JSON")
    write_prices(prices, listing("AAA", PAY, nethash=100))
    status = wait_for_notice(miner, "no price for AAA: it is absurd, as no card earns that much")
    assert status["state"] == "mining" and status["money"]["revenue_btc_per_day"] is None


def test_single_cards_are_paused_and_resumed(rig, nvml, pool):
    miner = rig.start(pool_section(pool.url), "-d", "0,1")
    miner.wait_until_mining(0, 1)

    def paused():
        return [card["paused_by"] for card in miner.status()["devices"]]

    assert miner.command("pause", "-d", "1").stdout.startswith("card 1: paused until")
    miner.wait_until_mining(0)
    assert paused() == ["", "owner"] and miner.status()["notices"] == miner.status()["notes"] == [
        "card 1: paused until 'adit resume'"
    ]
    miner.command("pause", "-d", nvml.pci[0].upper())
    assert paused() == ["owner", "owner"] and miner.status()["state"] == "paused"
    miner.command("resume")
    assert paused() == ["", ""]

    miner.command("pause")
    assert miner.command("resume", "-d", "1").stdout == "card 1: resumed\n"
    miner.wait_until_mining(1)
    for names, error in [
        ("0,7", "uses no device '7'"),
        ("", "-d"),
        (" ", "-d"),
        ("0\nstatus", "no card's number"),
    ]:
        result = miner.command("resume", "-d", names)
        assert result.returncode == 2 and error in result.stderr
    assert paused() == ["owner", ""]


def test_a_config_on_trial_is_not_rested(rig, pool, prices):
    """It needs a share, however much that loses."""
    write_prices(prices, listing("AAA", PAY))
    config = f"{coin_section(pool, 'AAA')}[power]\nprice_per_kwh = 1\n"
    config += f'[profit]\nsource = "{prices}"\nbtc_price = 1\npause_at_loss = true\n{QUICK}'
    miner = rig.start(config)
    wait_for_notice(miner, "card 0: resting")
    result = miner.command("apply", "-", "-c", miner.config, "--confirm", 30, input=f"{config}# new\n")
    assert result.returncode == 0, result.stderr
    assert ("card 0", "no longer resting, as the config is on trial") in choices(miner)
    wait_for_notice(miner, "card 0: resting")
