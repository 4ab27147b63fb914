"""The real binary's hardware helper on stand-in cards, and the miner's end of a talk with it."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
from pathlib import Path

from harness.miner import SANITIZED, run, wait_for
from harness.nvml import Nvml


class Talk:
    """The miner's end of a connection."""

    def __init__(self, connection):
        self.connection = connection
        connection.settimeout(20)
        self.lines = connection.makefile("r")
        self.greeting = self.lines.readline().rstrip("\n")
        self.heard = []

    def close(self):
        self.lines.close()
        self.connection.close()

    def say(self, line):
        self.connection.sendall(line.encode() + b"\n")
        return self

    def greet(self):
        return self.say(self.greeting)

    def ask(self, kind, **members):
        self.say(json.dumps({"type": kind, **members}))

    def hear(self, kind, condition=lambda _: True):
        for _ in range(30):
            self.heard.append(report := json.loads(self.lines.readline()))
            if report["type"] == kind and condition(report):
                return report
        raise AssertionError(f"it never came in {self.heard}")

    def readings(self, condition=lambda cards: all("temp_c" in card for card in cards)):
        return self.hear("survey", lambda survey: survey["readings"] and condition(survey["readings"]))[
            "readings"
        ]

    def troubles(self, count=1):
        survey = self.hear("survey", lambda survey: len(survey["troubles"]) >= count)
        return [(trouble["pci"], trouble["text"]) for trouble in survey["troubles"]]

    def recover(self, kind, **members):
        """Returns the failure."""
        self.ask(kind, **members)
        return self.hear("ended").get("failure")

    def was_hung_up_on(self):
        with contextlib.suppress(ConnectionResetError):
            return all(json.loads(line)["type"] == "survey" for line in self.lines)
        return True


class HelperRig:
    def __init__(self, stack):
        self.stack = stack
        self.nvml = stack.enter_context(Nvml(2))
        self.pci = self.nvml.pci
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="adit-")))
        self.state = self.folder / "state"
        self.config = self.folder / "adit.toml"
        self.socket = self.folder / "helper"
        self.log = self.folder / "log"
        self.env = {**os.environ, **self.nvml.environment}
        self.flags = ["--config", self.config, "--state-dir", self.state]
        self.allow()
        stack.callback(self.check_log)

    def check_log(self):
        log = self.log.read_text() if self.log.exists() else ""
        assert "Sanitizer" not in log and "runtime error" not in log, log

    def allow(self, *steps, **commands):
        keys = {"reset_command": self.nvml.reset_command, "reboot_command": self.nvml.reboot_command}
        keys |= commands | dict.fromkeys(steps, True)
        self.config.write_text("[watchdog]\n" + "".join(f"{key} = {json.dumps(keys[key])}\n" for key in keys))

    def start(self, *command, **options):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, env=self.env, **{"stderr": log, **options})
        self.stack.enter_context(self.process)
        self.stack.callback(self.process.kill)
        return self.process

    def talk(self, connection):
        return self.stack.enter_context(contextlib.closing(Talk(connection)))

    def child(self, *parent, **options):
        ours, theirs = socket.socketpair()
        with theirs:
            self.start(*parent, SANITIZED, "helper", *self.flags, stdin=theirs, stdout=theirs, **options)
        return self.talk(ours).greet()

    def service(self, *flags):
        self.start(SANITIZED, "helper", *self.flags, "--socket", self.socket, *flags)

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        wait_for(lambda: connection.connect_ex(str(self.socket)) == 0)
        return self.talk(connection)

    def restore(self):
        return run(SANITIZED, "helper", "--restore", "--state-dir", self.state, env=self.env)

    def control(self, miner, card, controls, expected=None):
        miner.ask("controls", pci=self.pci[card], controls=controls)
        self.wait_for_settings(card, controls if expected is None else expected)

    def wait_for_settings(self, card, expected):
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: self.nvml.settings(card) == expected, 15)
        assert self.nvml.settings(card) == expected

    def crash_with(self, controls):
        self.control(self.child(), 0, controls)
        self.process.kill()
        self.process.wait()
