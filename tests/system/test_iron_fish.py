"""Against Iron Fish's own pool, which has hashing code of its own; and the known answers of both coins."""

import json
import os
import subprocess

import pytest

from harness import ports
from harness.miner import BUILD, RELEASE, ROOT, Miner, run, wait_for


class RealPool:
    def __init__(self, port, process, output):
        self.url = f"stratum+tcp://127.0.0.1:{port}"
        self._process = process
        self._output = output
        self.address = wait_for(lambda: self.records("address"), 120)[0]["address"]

    def records(self, field):
        lines = self._output.read_text().split("\n")[:-1]
        return [record for record in map(json.loads, lines) if field in record]

    def accepted(self, job=None):
        return [share for share in self.records("job") if not share["error"] and job in (None, share["job"])]

    def tell(self, line):
        print(line, file=self._process.stdin, flush=True)


@pytest.fixture
def pool(tmp_path):
    port, output = ports.free_port(), tmp_path / "records"
    command = ["node", ROOT / "tests/iron_fish/pool.js", str(port), "8"]
    environment = {**os.environ, "NODE_PATH": str(ROOT / ".deps/iron-fish/node_modules")}
    with (
        output.open("w") as records,
        subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=records, text=True
        ) as process,
    ):
        try:
            yield RealPool(port, process, output)
        finally:
            process.kill()


def mine(pool, user):
    return Miner(RELEASE, "-a", "fishhash", "-o", pool.url, "-u", user, "--backend", "cpu", "-d", 0)


def test_accepts_fifty_shares_across_a_block_and_the_loss_of_its_node(pool):
    def mine_more(count):
        before = len(pool.accepted())
        wait_for(lambda: len(pool.accepted()) >= before + count, 90)

    with mine(pool, f"{pool.address}.rig01") as miner:
        mine_more(20)
        pool.tell("block")
        mine_more(20)
        pool.tell("lose node")
        wait_for(lambda: miner.card()["state"] == "idle")
        pool.tell("block")
        mine_more(20)
        status = miner.status()

    assert status["accepted"] >= 50 and (status["wrong"], status["pools"][0]["disconnects"]) == (0, 0)
    assert len({share["job"] for share in pool.accepted()}) >= 3
    assert {share["name"] for share in pool.accepted()} == {"rig01"}
    # It renews its job every 10 s, and a share that crosses a new one on the wire is stale.
    errors = [share["error"] for share in pool.records("job") if share["error"]]
    assert len(errors) <= 5 and all("stale" in error for error in errors)
    assert pool.records("banned") == []


def test_a_bad_address_is_named_and_so_is_the_ban_for_it(pool):
    with mine(pool, "nobody") as miner:
        miner.wait_for_log('it refused the login: "Invalid public address')
        miner.wait_for_log('it banned this rig: "Invalid public address')


def test_the_references_reproduce_the_known_answers():
    flags = ["--gtest_also_run_disabled_tests", "--gtest_filter=*FishHashVectors*"]
    result = run(BUILD / "emulated-tests", *flags)
    assert result.returncode == 0, result.stdout
    if "[  SKIPPED ]" in result.stdout:
        pytest.skip("the published answers are right, but the full set is not there")
    assert "[  PASSED  ] 2 " in result.stdout, result.stdout
