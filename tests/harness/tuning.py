"""Stand-in cards whose rate, power and faults follow tests/nvml/card_model.hpp, and the tuner's record."""

import ctypes
import json
import os
import subprocess
from typing import Any

from harness.miner import RELEASE, Miner, wait_for
from harness.nvml import LIBRARY
from harness.rig import Rig

OWN_DIALS = {"power_limit_w": 250, "core_clock_mhz": 2100, "core_offset_mhz": 0, "memory_offset_mhz": 0}


def merit(seed: int, setting: dict, low: dict, high: dict) -> float:
    """A setting's true work per joule, as a part of the best between two corners. 0 if it is not stable."""
    dials = [[each.get(key, own) for key, own in OWN_DIALS.items()] for each in (setting, low, high)]
    judge = ctypes.CDLL(LIBRARY).standInMerit
    judge.restype = ctypes.c_double
    return judge(seed, *[(ctypes.c_double * 4)(*each) for each in dials], False)


def start_modelled(rig: Rig, config: str, *seeds: int, **options: Any) -> Miner:
    """A miner with one card for each seed, once it has their readings."""
    cards = range(len(seeds))
    for card in cards:
        rig.nvml.set(card, model=seeds[card])
    environment = {
        "LD_PRELOAD": rig.nvml.environment["ADIT_NVML"],
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "ADIT_POLL_MS": "100",
    }
    # A modelled worker tells its card by its intensity.
    flags = ["-d", ",".join(map(str, cards)), "-i", ",".join(str(6 + card) for card in cards)]
    miner = rig.start(config, *flags, env=environment, **options)

    def is_ready() -> bool:
        answer = miner.command("status", "--json")
        devices = json.loads(answer.stdout)["devices"] if answer.returncode == 0 else []
        return bool(devices) and all(device["watts"] for device in devices)

    # After a kill the old socket is still there, and a step that goes on at once may be fatal.
    wait_for(lambda: miner.process.poll() is not None or is_ready())
    return miner


def follow(miner: Miner, *flags: Any) -> subprocess.Popen:
    """`adit tune`, left running. A hang-up reaches it even if the tests run under nohup."""
    command = ["env", "--default-signal=HUP", RELEASE, "tune", "--socket", miner.socket, *map(str, flags)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def stored_record(rig: Rig) -> dict:
    return json.loads((rig.state / "tuning").read_text().partition("\n")[2])


def pretend_reboot(rig: Rig) -> None:
    file = rig.state / "tuning"
    file.write_text(file.read_text().replace(stored_record(rig)["boot"], "an earlier boot"))
