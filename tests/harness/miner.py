"""Runs the real binary, and looks at it from outside."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("ADIT_BUILD", "build")
SHARED = Path(os.environ.get("ADIT_SHARED", ROOT.parent / "shared"))
RELEASE = BUILD / "adit"
SANITIZED = BUILD / "sanitized" / "adit"
MULTIPLIERS = {"bmw512": 256, "lyra2re": 128, "allium": 256, "scrypt": 65536}


def wait_for(condition: Callable[[], Any], seconds: float = 30) -> Any:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain")
        time.sleep(0.02)
    return value


def run(binary: Path | str, *arguments: Any, **options: Any) -> subprocess.CompletedProcess:
    options.setdefault("timeout", 300)
    return subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, **options)


def is_running(pid: int) -> bool:
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def memory_kb(pid: int, *fields: str) -> int:
    """The sum of some fields of smaps_rollup."""
    lines = [line.split() for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
    return sum(int(words[1]) for words in lines if words[0].rstrip(":") in fields)


class Miner:
    """One `adit run`, with a control socket and a log of its own. A given folder keeps its state too."""

    def __init__(
        self,
        binary: Path,
        *arguments: Any,
        config: str | None = "",
        folder: Path | None = None,
        **options: Any,
    ) -> None:
        self.binary = binary
        self._folder = tempfile.TemporaryDirectory(prefix="adit-")
        if folder:
            arguments += ("--state-dir", folder / "state")
        folder = folder or Path(self._folder.name)
        self.socket = folder / "control"
        self.config = folder / "adit.toml"
        self._log = Path(self._folder.name) / "log"
        # Always with a file, so that one in /etc has no say.
        if config is not None:
            self.config.write_text(config or "[rig]\n")
        command = [binary, "-c", self.config, "--socket", self.socket, *map(str, arguments)]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, **{"stderr": log, **options})

    def __enter__(self) -> "Miner":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            status = self.stop()
        finally:
            self.process.kill()
            log = self.log
            self._folder.cleanup()
        assert status in (0, -signal.SIGKILL) and "Sanitizer" not in log and "runtime error" not in log, log

    @property
    def log(self) -> str:
        return self._log.read_text()

    def wait_for_log(self, text: str) -> None:
        try:
            wait_for(lambda: text in self.log)
        except TimeoutError:
            raise AssertionError(f"{text!r} never came in:\n{self.log}") from None

    def command(self, *arguments: Any, **options: Any) -> subprocess.CompletedProcess:
        wait_for(self.socket.exists)
        return run(RELEASE, *arguments, "--socket", self.socket, **options)

    def status(self) -> dict:
        """Tests ask many times a second, so this spares them the start of `adit status`."""
        with socket.socket(socket.AF_UNIX) as control:
            wait_for(lambda: control.connect_ex(str(self.socket)) == 0 or self.process.poll() is not None)
            control.settimeout(60)
            try:
                control.sendall(b"status\n")
                return json.loads(control.makefile("rb").readline())
            except (OSError, ValueError) as error:
                raise AssertionError(f"no status: {error}\n{self.log}") from None

    def incidents(self) -> list[dict]:
        result = self.command("incidents", "--json")
        assert result.returncode == 0, result.stderr + self.log
        return json.loads(result.stdout)

    def card(self, index: int = 0) -> dict:
        return next(card for card in self.status()["devices"] if card["index"] == index)

    def wait_until_mining(self, *indexes: int, seconds: float = 30) -> list[dict]:
        """Until each of these cards has had another share accepted."""
        before = {index: self.card(index)["accepted"] for index in indexes}

        def has_mined(card: dict) -> bool:
            return card["state"] == "mining" and card["accepted"] > before[card["index"]]

        try:
            return wait_for(
                lambda: all(map(has_mined, cards := [*map(self.card, indexes)])) and cards, seconds
            )
        except TimeoutError:
            raise AssertionError(f"not mining: {self.status()}\n{self.log}") from None

    def children(self) -> list[int]:
        pid = self.process.pid
        return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def stop(self, seconds: float = 10) -> int:
        self.process.terminate()
        return self.process.wait(seconds)
