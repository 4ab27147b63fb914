"""The history of each card, over HTTP."""

import json
import time

from harness.miner import wait_for
from harness.ports import fetch, is_listening
from harness.rig import pool_section


def readings(record):
    return {series["quantity"]: series["points"][-1][1] for series in record["series"]}


def causes(record, kind):
    return [idle["cause"] for idle in record[kind]]


def test_each_card_has_readings_outages_and_pauses_that_survive_a_restart(rig, nvml, pool, free_port):
    def record(path):
        return fetch(free_port, f"/history/{path}").json()

    nvml.set(1, temp_c=95, watts=30)
    days_ago = int(time.time()) // 1800 * 1800 - 3 * 86400
    power = {"quantity": "power", "algo": "", "unit": "W", "points": [[days_ago, 200, 210]]}
    track = {"day": [], "week": [power], "outages": [], "pauses": []}
    whole = {"part": None, "minutes": [], "stops": [], "rig": track, "cards": {}}
    rig.store({"history-week": f"# adit state, format 1\n{json.dumps(whole)}", "history-recent": "{"})
    miner = rig.start(pool_section(pool.url) + f"[api]\nlisten = {free_port}\n", "-d", "0,1")
    miner.wait_for_log("it is renamed to history-recent.damaged")
    miner.wait_until_mining(0)
    wait_for(lambda: "hot" in causes(record("day/1"), "outages") and readings(record("day/0")).get("rate"))
    for span, step_s in [("day", 300), ("week", 1800)]:
        cool, hot = record(f"{span}/0"), record(f"{span}/1")
        assert (cool["step_s"], readings(cool)["temp"], readings(cool)["power"]) == (step_s, 55, 120)
        assert (readings(hot)["temp"], readings(hot)["power"]) == (95, 30)
        assert "hot" in causes(hot, "outages") and "hot" not in causes(cool, "outages")
    assert (record("day")["step_s"], readings(record("day"))["power"]) == (60, 150)
    for path in ["day/2", "day/", "day/00", "day/-1", "month", "days"]:
        assert fetch(free_port, f"/history/{path}").status == 404

    miner.command("pause")
    wait_for(lambda: causes(record("day"), "pauses") == ["owner"])
    miner.stop()
    time.sleep(1)
    miner = rig.start(None, "-d", "1")
    wait_for(lambda: is_listening(free_port) and miner.card(1)["pci"])
    week = record("week/1")
    assert readings(week)["temp"] == 95 and causes(week, "pauses") == ["owner"]
    assert {"hot", "off"} <= set(causes(week, "outages"))
    assert record("week")["series"][0]["points"][:2] == [[days_ago, 200], [days_ago + 1800, 210]]
