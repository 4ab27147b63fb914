"""The status page in Chromium, served by a real miner with twelve stand-in cards."""

import contextlib
import json
import os
import re
import signal
import time

import pytest

from harness.browser import DESKTOP, PHONE, Browser
from harness.miner import RELEASE, wait_for
from harness.nvml import Nvml
from harness.pool import Pool, difficulty_for
from harness.ports import fetch, free_port
from harness.rig import Rig, pool_section, public_copies

MARKUP = '<img src=x onerror="window.hacked=1"></script>\\'


@pytest.fixture
def stack():
    with contextlib.ExitStack() as exits:
        yield exits


@pytest.fixture
def browser(stack):
    return stack.enter_context(Browser())


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def rig(stack):
    return stack.enter_context(
        Rig(stack.enter_context(Nvml(cards=12)), stack.enter_context(public_copies(RELEASE)))
    )


@pytest.fixture
def start(rig, port):
    def start(sections, cards):
        config = rig.config(f"{sections}\n[api]\nlisten = {port}")
        miner = rig.start(config, "-d", ",".join(map(str, range(cards))), binary=RELEASE)
        wait_for(lambda: all(card["state"] == "mining" for card in miner.status()["devices"]), 120)
        for card in miner.status()["devices"]:
            os.setpriority(os.PRIO_PROCESS, card["pid"], 19)  # the browser needs the cores more
        wait_for(lambda: miner.card(cards - 1)["temp_c"])
        return miner

    return start


def test_a_night_of_twelve_cards(start, stack, browser, rig, port):
    main, spare = (stack.enter_context(Pool(difficulty=difficulty_for(3e6))) for _ in range(2))
    sections = pool_section(main.url) + pool_section(spare.url, "eu") + '[rig]\nname = "shed"\n'
    sections += "[power]\nprice_per_kwh = 0.25\n"
    start(sections, 12).stop()
    time.sleep(2)
    miner = start(sections, 12)
    browser.open(port)
    wait_for(lambda: browser.texts("#verdict") == ["✓ All is well"])
    assert browser.texts("h1, #state, #rates small") == ["shed", "mining", "sha256d at main"]
    wait_for(lambda: browser.facts("#figures").get("cost a day") == "8.64")
    assert browser.facts("#figures")["power"] == "1440 W"

    rig.nvml.set(3, temp_c=95)
    os.kill(miner.card(5)["pid"], signal.SIGKILL)
    wait_for(lambda: (card := miner.card(5))["restarts"] and card["state"] == "mining", 60)
    rig.nvml.set(8, health="lost")
    main.close()
    expected = ["Card 8: dead", "Card 3: too hot, paused", "Card 5: restarted", "On the spare pool eu"]
    wait_for(
        lambda: [re.sub(r" \d+ \w+ ago", "", line) for line in browser.texts(".problem .line")] == expected,
        60,
    )
    words = browser.texts(".tile .word")
    assert (words[3], words[5], words[8], words[0]) == ("▲ too hot", "↻ restarted", "✕ dead", "⇄ spare")
    assert browser.texts("#rates small") == ["sha256d at spare eu"]
    browser.assert_on_first_screen("#rates p, .problem, .tile")
    sentences = " ".join(browser.texts("#incidents p"))
    for words in [
        "The rig was stopped ",
        "Card 3 has been too hot since ",
        "Card 8 has been missing since ",
    ]:
        assert words in sentences
    browser.save_screenshot("real")

    for index, causes in [(8, {"off", "down"}), (5, {"off", "down"}), (3, {"off", "hot"})]:
        path = f"/history/week/{index}"
        wait_for(
            lambda p=path, c=causes: c <= {outage["cause"] for outage in fetch(port, p).json()["outages"]}
        )
    browser.find("[data-card='3']").click()
    for span in ["day", "week"]:
        browser.find(f"[data-range={span}]").click()
        wait_for(lambda s=span: browser.texts(".bar [aria-pressed=true]") == [s.title()])
        assert browser.texts("figcaption b") == ["Rate, sha256d", "Temperature", "Power"]
        assert browser.texts("figcaption small")[1].startswith("95 °C")
        assert min(browser.each("figure", "node.querySelectorAll('rect.outage').length")) >= 2
        assert any(line.startswith("Too hot since ") for line in browser.texts("#idle li"))
    browser.assert_sound()


def test_it_follows_a_pause_and_a_rig_that_falls_silent(start, stack, browser, port):
    sections = pool_section(stack.enter_context(Pool(difficulty=difficulty_for(3e6))).url)
    miner = start(sections, 2)
    browser.open(port, DESKTOP)
    assert browser.texts("#cards [data-heading=temp]") == ["55 °C", "55 °C"]
    miner.command("pause", "-d", 1)
    wait_for(lambda: browser.texts(".note .line") == ["Card 1: paused until 'adit resume'"])
    assert browser.texts("#verdict, .tile .word") == ["✓ All is well", "mining", "paused"]
    miner.config.write_text(miner.config.read_text() + "\n[power]\ncap_w = 600\n[[schedule]]\npause = true")
    miner.command("reload")
    wait_for(lambda: browser.texts("#state, #verdict") == ["paused by the schedule", "Paused, as asked"])
    assert "cap 600 W" in browser.facts("#figures")
    browser.assert_sound()

    miner.stop()
    wait_for(lambda: browser.texts("#verdict") == ["Unknown"])
    browser.assert_on_first_screen("#silence")
    assert browser.texts("#silence")[0].startswith("No answer from the rig since ")
    assert browser.driver.title.endswith(": no answer")
    start(sections, 2)
    wait_for(lambda: browser.texts("#verdict") == ["✓ All is well"])
    assert browser.each("#silence", "node.hidden") == [True]


def test_markup_stays_text(start, stack, browser, rig, port):
    rig.nvml.set(0, name="<i>card</i>")
    picky, spare = stack.enter_context(Pool(accept_login=False)), stack.enter_context(Pool())
    spare.difficulty = difficulty_for(3e6)
    pools = pool_section(picky.url).replace('"wallet"', json.dumps(MARKUP))
    pools += pool_section(spare.url, "<i>spare</i>")
    start(f"{pools}[rig]\nname = {json.dumps(MARKUP + 'x' * 80)}\nexpected_gpus = 4", 3)
    browser.open(port, PHONE)
    wait_for(lambda: browser.texts(".problem .line") == ["1 card missing", "On the spare pool <i>spare</i>"])
    browser.find("[data-card='0']").click()
    wait_for(lambda: "<i>card</i>" in browser.texts("#chosen h2")[0])
    assert browser.texts("h1") == [MARKUP + "x" * 80] and browser.driver.title.startswith(MARKUP)
    assert MARKUP in "".join(browser.texts("#incidents small"))
    wait_for(lambda: MARKUP in "".join(browser.each(".problem p", "node.textContent")))
    assert browser.texts("img, i") == [] and browser.value("window.hacked") is None
    browser.assert_sound()
