"""The status page in Chromium. Screenshots go into the folder that ADIT_SCREENSHOTS names, if any."""

import os
import shutil
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness.miner import wait_for

PHONE, SMALL_PHONE, DESKTOP = (390, 720), (320, 568), (1280, 800)
ZONE = "Asia/Kolkata"


class Browser:
    """Its viewer reads British English, in a zone that is not the rig's."""

    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # These tests run as root, for whom Chromium has no sandbox.
        for flag in ["headless", "no-sandbox", "disable-gpu", "disable-quic", "disable-component-update"]:
            options.add_argument(f"--{flag}")
        options.add_argument("--hide-scrollbars")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": ZONE})
        self.driver.execute_cdp_cmd("Emulation.setLocaleOverride", {"locale": "en-GB"})

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        self.driver.quit()

    def resize(self, width: int, height: int) -> None:
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < DESKTOP[0]}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def open(self, port: int, size: tuple[int, int] = PHONE, scheme: str = "light") -> None:
        self.leave()
        self.url, self.size = f"http://127.0.0.1:{port}/", size
        self.resize(*size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.driver.get(self.url)
        wait_for(lambda: self.texts("#verdict, #silence:not([hidden])"))
        assert self.texts("#verdict"), self.driver.get_log("browser")

    def leave(self) -> None:
        self.driver.get("about:blank")
        self.driver.get_log("browser")

    def value(self, expression: str) -> Any:
        return self.driver.execute_script(f"return {expression}")

    def each(self, selector: str, expression: str) -> list:
        return self.value(f"[...document.querySelectorAll({selector!r})].map(node => {expression})")

    def texts(self, selector: str) -> list[str]:
        """With single spaces."""
        return [" ".join(text.split()) for text in self.each(selector, "node.innerText ?? node.textContent")]

    def facts(self, selector: str) -> dict[str, str]:
        """In one look, since a refresh may come between two."""
        texts = self.texts(f"{selector} dt, {selector} dd")
        return dict(zip(texts[::2], texts[1::2], strict=True))

    def find(self, selector: str) -> Any:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def assert_on_first_screen(self, selector: str) -> None:
        bottoms = self.each(selector, "node.getBoundingClientRect().bottom + scrollY")
        assert bottoms and 0 < min(bottoms) <= max(bottoms) <= self.size[1], selector

    def assert_sound(self) -> None:
        """It fits, shows no slip of the script, loaded nothing from elsewhere, and logged no error."""
        assert self.value("document.documentElement.scrollWidth") <= self.size[0]
        markup = self.value("document.querySelector('main').innerHTML")
        assert [slip for slip in ["NaN", "undefined", "null", "Infinity", "[object"] if slip in markup] == []
        loaded = self.value("performance.getEntriesByType('resource').map(entry => entry.name)")
        assert loaded and all(name.startswith(self.url) for name in loaded)
        assert self.driver.get_log("browser") == []

    def save_screenshot(self, name: str) -> None:
        """Of the first screen, and of the whole page."""
        if folder := os.environ.get("ADIT_SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{name}.png")
            self.resize(self.size[0], self.value("document.documentElement.scrollHeight"))
            self.driver.save_screenshot(f"{folder}/{name}-whole.png")
            self.resize(*self.size)
