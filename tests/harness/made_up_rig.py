"""The answers of a rig of twelve cards, for scenes that a real miner cannot be brought into at will."""

import copy
import math
import random
import time

from harness.ports import fetch
from harness.web_server import WebServer

HOUR, DAY = 3600, 86400
MODELS = ["NVIDIA GeForce RTX 3070"] * 8 + ["NVIDIA GeForce RTX 3060 Ti"] * 4


def money(revenue: float, cost: float) -> dict:
    return {
        "revenue_btc_per_day": revenue / 84000,
        "revenue_per_day": revenue,
        "cost_per_day": cost,
        "profit_per_day": revenue - cost,
    }


def incident(kind: str, subject: str, text: str, start: float, length: int | None = None, **more) -> dict:
    start = int(start)
    times = {"time": start, "last_time": start, "end_time": length and start + length, "duration_s": length}
    return {"kind": kind, "subject": subject, "text": text, "count": 1, "ongoing": False} | times | more


def changed(fields: dict, **values) -> dict:
    assert values.keys() <= fields.keys()
    return copy.deepcopy(fields) | values


class MadeUpRig(WebServer):
    """Serves the page of the miner at `port`, with that miner's fields and other values. Change `status`,
    `incidents`, `outages` and `pauses` at any time."""

    def __init__(self, port: int) -> None:
        page, real = fetch(port, "/"), fetch(port, "/status").json()
        mining = {"state": "mining", "algo": "kawpow", "unit": "H/s"}
        self.cards = [
            changed(
                real["devices"][0],
                **mining,
                index=index,
                name=name,
                pci=f"0000:{index + 1:02x}:00.0",
                pool="main",
                paused_by="",
                rate=30e6 + 1e5 * index,
                accepted=400 + index,
                temp_c=58 + index * 5 % 12,
                watts=140 + index,
                efficiency=2.1e5,
                energy_kwh=21.5,
                money=money(0.81, 0.5),
            )
            for index, name in enumerate(MODELS)
        ]
        pool = changed(real["pools"][0], **mining, coin="RVN", url="stratum+ssl://rvn.pool.example:5555")
        pool |= {"rate": 366.6e6, "credited_rate": 361.9e6, "difficulty": 1, "accepted": 4866}
        unused = {"state": "standby", "rate": 0, "credited_rate": 0, "difficulty": 0, "accepted": 0}
        spare = pool | unused | {"name": "eu", "url": "stratum+ssl://eu.pool.example:5555"}
        self.status = changed(real, **mining, rig="shed", uptime_s=6 * DAY, accepted=4866, watts=1746)
        self.status |= {"devices": self.cards, "pools": [pool, spare], "notices": [], "notes": []}
        self.status |= {"energy_kwh": 258, "money": money(9.72, 6)}
        self.incidents: list[dict] = []
        self.outages: list[dict] = []
        self.pauses: list[dict] = []

        answers = {"/": page.text.encode(), "/status": lambda: self.status}
        answers["/incidents"] = lambda: self.incidents
        for name, step, span in [("day", 300, DAY), ("week", 1800, 7 * DAY)]:
            for path, cards in {"": 12, **{f"/{index}": 1 for index in range(12)}}.items():
                answers[f"/history/{name}{path}"] = lambda kind=(step, span, cards): self.record(*kind)
        super().__init__(answers)
        self.headers["Content-Security-Policy"] = page.headers["Content-Security-Policy"]

    def record(self, step: int, span: int, cards: int) -> dict:
        """Waves, with a gap while the rig was off, and a dip while it was idle."""
        now, chance = int(time.time()), random.Random(1)

        def series(quantity: str, algo: str, unit: str, level: float, swing: float, idle: float) -> dict:
            points = []
            for at in range(now - now % step - span + step, now + 1, step):
                causes = [
                    one["cause"] for one in self.outages + self.pauses if one["start"] <= at < one["end"]
                ]
                value = level * (1 + swing * (math.sin(at * math.tau / DAY) + chance.gauss(0, 0.15)))
                points += [] if "off" in causes else [[at, value * (idle if causes else 1)]]
            return {"quantity": quantity, "algo": algo, "unit": unit, "points": points}

        readings = [
            series("power", "", "W", 145 * cards, 0.02, 0.15),
            series("rate", "kawpow", "H/s", 30.5e6 * cards, 0.01, 0),
            series("temp", "", "C", 66, 0.07, 0.65),
        ]
        times = {"time": now, "step_s": step, "span_s": span}
        return times | {"series": readings, "outages": self.outages, "pauses": self.pauses}
