"""The status page in Chromium.

The screenshots go into the folder that ADIT_SCREENSHOTS names, if any.
"""

import contextlib
import json
import math
import os
import random
import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness.miner import RELEASE, wait_for
from harness.nvml import Nvml
from harness.pool import Pool, difficulty_for
from harness.ports import free_port
from harness.rig import Rig, pool_section, public_copies

MARKUP = '<img src=x onerror="window.hacked=1"></script>\\'
PHONE, DESKTOP = 360, 1280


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
        sections = (
            f"[rig]\nname = {json.dumps(name)}\nexpected_gpus = {expected_gpus}\n[api]\nlisten = {port}"
        )
        miner = rig.start(pools + sections, "-d", "0,1,2", binary=RELEASE)
        miner.wait_until_mining(0, 1, 2)
        wait_for(lambda: miner.card(2)["temp_c"])
        return miner

    return start


class Browser:
    def __init__(self, stack, port):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # These tests run as root, for whom Chromium has no sandbox.
        for flag in ["headless", "no-sandbox", "disable-gpu", "disable-quic", "disable-component-update"]:
            options.add_argument(f"--{flag}")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        stack.callback(self.driver.quit)
        self.url = f"http://127.0.0.1:{port}/"

    def resize(self, width, height=800):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width == PHONE}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def open(self, width, scheme="light"):
        self.resize(width)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.driver.get(self.url)
        wait_for(lambda: len(self.texts("figure")) == 3)

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map(node => node.innerText)")

    def assert_sound(self, width):
        """It fits, has loaded nothing from elsewhere, and has logged no error."""
        assert self.value("document.documentElement.scrollWidth") <= width
        loaded = self.value("performance.getEntriesByType('resource').map(entry => entry.name)")
        assert set(loaded) == {self.url + path for path in ["status", "incidents", "history"]}
        assert self.driver.get_log("browser") == []

    def save_screenshot(self, width, name):
        if folder := os.environ.get("ADIT_SCREENSHOTS"):
            self.resize(width, self.value("document.documentElement.scrollHeight"))
            self.driver.save_screenshot(f"{folder}/{name}.png")


def store_a_day(rig, rate):
    """Made up: a wave, with an hour in which the rig was off."""
    chance = random.Random(1)
    now = int(time.time()) // 60 * 60
    minutes = [ago for ago in range(1439, 0, -1) if not 600 <= ago < 660]

    def series(quantity, algo, unit, level, swing):
        points = [
            [now - 60 * ago, level * (1 + swing * (math.sin(ago / 230) + chance.gauss(0, 0.1)))]
            for ago in minutes
        ]
        return {"quantity": quantity, "algo": algo, "unit": unit, "points": points}

    day = [series("rate", "sha256d", "H/s", rate, 0.03), series("temp", "", "C", 64, 0.07)]
    stored = {"series": [*day, series("power", "", "W", 366, 0.02)]}
    (rig.state / "history").write_text("# adit state, format 1\n" + json.dumps(stored))


def test_the_page_shows_a_day_on_a_phone_and_a_desktop(start, stack, rig, port):
    miner = start()
    rate = wait_for(lambda: (status := miner.status())["uptime_s"] > 3 and status["rate"])
    miner.stop()
    store_a_day(rig, rate)
    miner = start()
    browser = Browser(stack, port)
    for width, scheme, name in [(PHONE, "dark", "phone"), (DESKTOP, "light", "desktop")]:
        browser.open(width, scheme)
        assert browser.texts("h1, #state") == ["rig01", "mining"]
        assert browser.texts("#cards [data-heading=temp]") == ["61 °C", "64 °C", "58 °C"]
        assert browser.texts("#totals b")[2:] == ["64 °C", "366 W"]
        assert browser.texts("#pools [data-heading=state]")[1] == "mining"
        incidents = "".join(browser.texts("#incidents p"))
        assert "no such login" in incidents and "the miner stopped" in incidents
        for path in browser.value(
            "[...document.querySelectorAll('path')].map(path => path.getAttribute('d'))"
        ):
            assert path.count("M") >= 2 and path.count("L") > 1300 and "NaN" not in path
        browser.assert_sound(width)
        browser.save_screenshot(width, name)

    newest = browser.texts("figcaption span")[1]
    chart = browser.driver.find_element(By.CSS_SELECTOR, "svg.temp")
    webdriver.ActionChains(browser.driver).move_to_element(chart).perform()
    wait_for(lambda: browser.texts("figcaption span")[1] != newest)

    miner.config.write_text(miner.config.read_text() + "\n[power]\ncap_w = 600\n[[schedule]]\npause = true")
    miner.command("reload")
    wait_for(lambda: browser.texts("#state") == ["paused by the schedule"])
    assert browser.texts("#totals small")[-1] == "power, capped at 600 W"
    assert browser.value("document.getElementById('silence').hidden")
    miner.stop()
    wait_for(lambda: not browser.value("document.getElementById('silence').hidden"))
    start()
    wait_for(lambda: browser.value("document.getElementById('silence').hidden"))


def test_markup_stays_text_on_the_page(start, stack, rig, port):
    rig.nvml.set(0, name="<i>card</i>")
    start(name=MARKUP + "x" * 80, user=MARKUP, expected_gpus=4)
    browser = Browser(stack, port)
    browser.open(PHONE)
    assert browser.texts("h1") == [MARKUP + "x" * 80] and browser.driver.title.startswith(MARKUP)
    assert "<i>card</i>" in browser.texts("#cards td")[0]
    assert MARKUP in "".join(browser.texts("#incidents p"))
    missing, spare = browser.texts("#notices p")
    assert missing == "only 3 of the 4 expected cards are in use"
    assert spare.startswith("mining at the backup pool") and MARKUP in spare
    assert browser.texts("img, i") == [] and browser.value("window.hacked") is None
    browser.assert_sound(PHONE)
    browser.save_screenshot(PHONE, "markup")
