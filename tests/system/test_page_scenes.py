"""The status page in Chromium, with the answers of a made-up rig."""

import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from selenium.webdriver import ActionChains

from harness.browser import DESKTOP, PHONE, SMALL_PHONE, ZONE, Browser
from harness.made_up_rig import DAY, HOUR, MadeUpRig, incident
from harness.miner import RELEASE, wait_for
from harness.nvml import Nvml
from harness.pool import Pool
from harness.ports import free_port
from harness.rig import Rig, pool_section, public_copies


@pytest.fixture(scope="module")
def miner_port():
    port = free_port()
    with Pool() as pool, Nvml() as nvml, public_copies(RELEASE) as copies, Rig(nvml, copies) as rig:
        miner = rig.start(pool_section(pool.url) + f"[api]\nlisten = {port}", binary=RELEASE)
        miner.wait_until_mining(0)
        wait_for(lambda: miner.card()["temp_c"])
        miner.command("pause")
        wait_for(lambda: miner.card()["state"] == "paused")
        yield port


@pytest.fixture(scope="module")
def browser():
    with Browser() as browser:
        yield browser


@pytest.fixture
def rig(miner_port, browser):
    with MadeUpRig(miner_port) as rig:
        yield rig
        browser.leave()


def have_a_night(rig):
    now = int(time.time())
    cut, poolless = now - 9 * HOUR, now - 15 * HOUR
    rig.outages += [
        {"cause": "no_pool", "start": poolless, "end": poolless + 1200},
        {"cause": "off", "start": cut, "end": cut + HOUR},
    ]
    rig.pauses.append({"cause": "schedule", "start": now - 21 * HOUR, "end": now - 19 * HOUR})
    rig.incidents += [
        incident("no_pool", "rig", "no pool has work, so the cards are idle", poolless, 1200),
        incident("crash", "rig", "it lost power, hung, or was reset", cut, HOUR),
    ]


def test_all_is_well_on_a_phone_and_a_desktop(rig, browser):
    rig.cards[4] |= {"state": "starting", "preparing": "building its DAG, 40%"}
    rig.status["notices"] = rig.status["notes"] = ["card 4 is building its DAG, 40%"]
    backgrounds = set()
    for size, scheme in [(PHONE, "light"), (SMALL_PHONE, "dark"), (DESKTOP, "dark")]:
        browser.open(rig.server_port, size, scheme)
        assert browser.texts("#verdict, #last-day") == ["✓ All is well", "Last 24 h: no incident"]
        assert browser.texts("#rates p") == ["366.6 MH/s kawpow at main"]
        assert browser.texts(".problem, .note .line") == ["Card 4: building its DAG, 40%"]
        browser.assert_on_first_screen("#rates p, #verdict, .tile")
        browser.assert_sound()
        browser.save_screenshot(f"well-{size[0]}")
        backgrounds |= set(browser.each("body", "getComputedStyle(node).backgroundColor"))
    assert len(backgrounds) == 2


def test_all_that_is_wrong_fits_the_first_screen(rig, browser):
    have_a_night(rig)
    cards, notices = rig.cards, rig.status["notices"]
    for card in cards[8:]:
        card |= {"algo": "octopus", "pool": "a-spare-with-a-long-name.pool.example", "on_backup": True}
    for card in cards[:3]:
        card |= {"state": "failed", "rate": 0, "fault": "it has fallen off the bus"}
        notices.append(f"card {card['index']} is disabled: it has fallen off the bus")
    cards[3] |= {"state": "hot", "temp_c": 93, "rate": 0}
    cards[4] |= {"memory_temp_c": 104}
    cards[5] |= {"restarts": 2, "last_restart_s": 3 * HOUR}
    cards[6] |= {"state": "restarting", "rate": 0}
    cards[7] |= {"restarts": 1, "last_restart_s": 2 * DAY}
    rig.status |= {"missing": "only 12 of the 13 expected cards are in use", "missing_cards": 1}
    notices += [rig.status["missing"], "card 3 is too hot, and is paused until it is down to 75 C"]
    notices += [f"GPU {index}: its fans cannot be set" for index in range(8, 12)]
    notices += [long := "Prices: " + "the source does not answer; " * 9 + "it is tried again"]
    notices += ["api.ccminer_listen: the port is in use", "state: the disk is full"]
    rig.status["rejected"] = 540

    browser.open(rig.server_port, PHONE, "dark")
    assert browser.texts("#verdict, .problem .line") == [
        "12 problems",
        "1 card missing",
        "Cards 0\u20132: dead",
        "Card 3: too hot, paused",
        "Card 6: being restarted",
        "Card 4: running hot",
        "Card 5: restarted 3 h ago",
        "Cards 8\u201311: on the spare pool a-spare-with-a-long-name.pool.example",
        "10% of the shares are rejected",
        "Cards 8\u201311: its fans cannot be set",
        long,
        "2 more problems",
    ]
    words = ["✕ dead"] * 3 + ["▲ too hot", "▲ hot", "↻ restarted", "↻ down", "mining"]
    assert browser.texts(".tile .word")[:8] == words
    assert browser.texts("#rates b") == ["91.6 MH/s", "123.8 MH/s"]
    assert browser.texts("#last-day") == ["Last 24 h: 2 incidents, 1 h 20 min without mining"]
    browser.assert_on_first_screen("#rates p, .problem, #last-day, .tile")
    browser.assert_sound()
    browser.save_screenshot("trouble")
    browser.find(".problem:last-of-type summary").click()
    assert "State: the disk is full" in browser.texts(".problem p")


def test_the_money_is_in_the_owners_currency_or_in_bitcoin(rig, browser):
    rig.cards[1]["money"] |= {"revenue_per_day": 0.496, "profit_per_day": -0.004}
    rig.cards[1]["choice"] = "chose RVN at pool main, which pays 0.496 a day"
    browser.open(rig.server_port)
    assert browser.facts("#figures")["profit a day"] == "3.72"
    assert list(browser.facts("#facts").values())[:4] == ["9.72", "6.00", "3.72", "258.00 kWh"]
    browser.find("[data-card='1']").click()
    wait_for(lambda: browser.facts("#facts").get("profit a day") == "-0.004")
    assert browser.texts("#choice")[0].endswith("Chose RVN at pool main, which pays 0.496 a day")

    for subject in [rig.status, *rig.cards]:
        subject["money"] |= dict.fromkeys(["revenue_per_day", "cost_per_day", "profit_per_day"])
    wait_for(lambda: browser.facts("#figures").get("revenue a day") == "0.00011571 BTC")
    assert "profit" not in browser.texts("main")[0]
    browser.assert_sound()


def test_a_card_has_charts_of_a_day_and_a_week_with_its_outages(rig, browser):
    have_a_night(rig)
    rig.cards[5] |= {"restarts": 1, "last_restart_s": 3 * HOUR}
    fault = "its worker finished no batch in 30 s; restarting it"
    rig.incidents.append(incident("stall", "GPU 5", fault, time.time() - 3 * HOUR))
    for size in [DESKTOP, PHONE]:
        browser.open(rig.server_port, size)
        assert browser.texts("figcaption b") == ["Rate, kawpow", "Hottest card", "Power"]
        browser.save_screenshot(f"night-{size[0]}")
    browser.find("[data-card='5']").click()
    wait_for(lambda: browser.texts("figcaption b") == ["Rate, kawpow", "Temperature", "Power"])
    assert [line.partition(" from ")[0] for line in browser.texts("#idle li")] == [
        "Rig off for 1 h",
        "No pool for 20 min",
        "Paused by the schedule for 2 h",
    ]
    for name, span in [("day", DAY), ("week", 7 * DAY)]:
        browser.find(f"[data-range={name}]").click()
        wait_for(lambda span=span: browser.each("svg.rate", "node.dataset.span") == [str(span)])
        assert f"/history/{name}/5" in rig.asked
        for chart in ["rate", "temp", "power"]:
            places = browser.each(f".{chart} rect.outage", "parseFloat(node.getAttribute('x'))")
            assert places == pytest.approx([100 - 100 * ago * HOUR / span for ago in (15, 9)], abs=0.1)
            assert len(browser.texts(f".{chart} rect.pause")) == 1
            (line,) = browser.each(f".{chart} path", "node.getAttribute('d')")
            assert line.count("M") == 2 and line.count("L") > 250
        browser.assert_sound()
    browser.save_screenshot("week")

    browser.find("[data-range=day]").click()
    wait_for(lambda: browser.each("svg.rate", "node.dataset.span") == [str(DAY)])
    plot = browser.find("svg.temp")
    width = browser.each("svg.temp", "node.clientWidth")[0]
    ActionChains(browser.driver).move_to_element_with_offset(plot, width * (0.5 - 8.5 / 24), 0).perform()
    wait_for(lambda: all(text.startswith("Rig off") for text in browser.texts("figcaption small")))


def test_incidents_are_sentences_in_the_viewers_time(rig, browser):
    def at(day, hour, minute):
        return int(datetime(2024, 3, day, hour, minute, tzinfo=ZoneInfo(ZONE)).timestamp())

    repeated = {"count": 3, "last_time": at(5, 2, 55), "end_time": at(5, 2, 56)}
    rig.incidents += [
        incident("pool", "pool main", "cannot connect", at(4, 23, 14), count=41, last_time=at(4, 23, 53)),
        incident("spare", "cards 0, 1", "mining at the backup pool eu", at(4, 23, 40), 2400),
        incident("hot", "GPU 3", "it has reached 91 C", at(5, 2, 40), 291, **repeated),
        incident("worker", "GPU 7", "its worker was ended by signal 9", at(5, 3, 0)),
        incident("choice", "card 2", "chose RVN", at(5, 3, 30)),
        incident("crash", "rig", "it lost power", at(5, 4, 10), end_time=at(5, 4, 10)),
        incident("later", "thing", "of a kind that the page does not know", at(5, 5, 0), 30),
        incident("xid", "GPU 1", "Xid 79", at(5, 6, 0), ongoing=True, duration_s=26 * HOUR),
    ]
    browser.open(rig.server_port)
    browser.find("#incidents summary").click()
    assert [text.replace(",", "") for text in browser.texts("#incidents > div h3")] == [
        "Tuesday 5 March 2024",
        "Monday 4 March 2024",
    ]
    assert [text.replace("Tue, ", "Tue ") for text in browser.texts("#incidents p")] == [
        "Card 1 has been disabled since 06:00 (1 d 2 h so far).",
        "Thing had a problem at 05:00 (30 s).",
        "The rig was down at 04:10.",
        "Card 7 failed at 03:00.",
        "Card 3 was too hot 3 times between 02:40 and 02:56 (5 min in all).",
        "Cards 0, 1 were on a spare pool from 23:40 to Tue 5 Mar, 00:20 (40 min).",
        "Pool main had an error 41 times between 23:14 and 23:53.",
        "At 03:30, card 2: chose RVN.",
    ]
    assert browser.texts("#incidents small")[3] == "Its worker was ended by signal 9"
    assert browser.texts("#last-day") == ["Last 24 h: 1 incident"]


def test_a_refresh_and_a_reload_keep_the_viewers_place(rig, browser):
    now = time.time()
    rig.incidents += [incident("worker", "GPU 1", f"fault {n}", now - 2 * DAY + n) for n in range(30)]
    rig.status["notices"].append("card 2 is limited to 50% of its overclock")
    browser.open(rig.server_port)
    for selector in [".problem summary", "#incidents summary", "#all-cards summary", "[data-card='7']"]:
        browser.find(selector).click()
    browser.find("[data-range=week]").click()
    wait_for(lambda: browser.texts(".bar [aria-pressed=true]") == ["Week"])
    browser.value("scrollTo(0, 600)")
    browser.each("#facts [data-key=power] dd", "getSelection().selectAllChildren(node)")

    def place():
        return {
            "scroll": browser.value("scrollY"),
            "open": browser.each("details", "node.open"),
            "chosen": browser.each("[aria-pressed=true]", "node.dataset.card ?? node.dataset.range"),
        }

    kept = {"scroll": 600, "open": [True] * 3, "chosen": ["7", "week"]}
    assert place() == kept
    rig.cards[7] |= {"watts": 199, "accepted": 999}
    rig.incidents.append(incident("worker", "GPU 2", "a new fault", now))
    wait_for(lambda: browser.facts("#facts")["accepted"] == "999")
    assert browser.texts("#incidents small")[0] == "A new fault" and place() == kept
    assert browser.value("[getSelection().toString(), document.activeElement.innerText]") == ["147 W", "Week"]

    browser.value("getSelection().selectAllChildren(document.querySelector('#incidents small'))")
    rig.incidents.append(incident("worker", "GPU 3", "a newer fault", now + 1))
    wait_for(lambda: browser.texts("#incidents small")[0] == "A newer fault")
    assert browser.value("getSelection().toString()") == "A new fault"
    assert browser.facts("#facts")["power"] == "199 W"

    browser.driver.refresh()
    wait_for(lambda: place() == kept)
    browser.assert_sound()
