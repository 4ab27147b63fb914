"""Against foundation-stratum, a real pool server with hashing code of its own."""

import json
import os
import subprocess
import time

import pytest

from harness.miner import MULTIPLIERS, RELEASE, ROOT, wait_for
from harness.pool import difficulty_for


@pytest.mark.parametrize(
    ("algorithm", "hashes_per_share"),
    [("quark", 500), ("sha256d", 10000), ("scrypt", 30), ("x11", 200), ("allium", 500), ("kawpow", 4)],
)
def test_accepts_every_share(algorithm, hashes_per_share, start_server, free_port, mine, tmp_path):
    easy = difficulty_for(hashes_per_share) * MULTIPLIERS.get(algorithm, 1)
    harder = 2 * easy
    record = tmp_path / "shares"
    with record.open("w") as output:
        server = start_server(
            *("node", ROOT / "tests/foundation/pool.js", algorithm, free_port, easy),
            env={**os.environ, "NODE_PATH": str(ROOT / ".deps/foundation/node_modules")},
            stdin=subprocess.PIPE,
            stdout=output,
        )

    def shares():
        return [json.loads(line) for line in record.read_text().split("\n")[:-1]]

    def change(kind, difficulty):
        server.stdin.write(f"{kind} {difficulty}\n".encode())
        server.stdin.flush()

    def mine_more(difficulty):
        """Shares of the job before may still be on their way, and do not count."""
        before = len(shares())
        wait_for(lambda: sum(share["difficulty"] == difficulty for share in shares()[before:]) >= 80, 120)

    def is_quiet():
        before = len(shares())
        time.sleep(0.5)
        return miner.status()["accepted"] == len(shares()) == before

    miner = mine(f"stratum+tcp://127.0.0.1:{free_port}", "-a", algorithm, "-d", "0,1", binary=RELEASE)
    mine_more(easy)
    change("job", harder)
    mine_more(harder)

    # A share that crosses a new block on the wire is stale through nobody's fault, so none may be on its way.
    change("job", 1e9)
    wait_for(lambda: miner.status()["pools"][0]["difficulty"] == pytest.approx(1e9))
    wait_for(is_quiet)
    change("block", easy)
    mine_more(easy)
    wait_for(lambda: miner.status()["accepted"] >= 200)

    status = miner.status()
    judged = shares()
    assert [share for share in judged if share["verdict"] != "valid"] == []
    assert status["accepted"] >= 200
    assert (status["rejected"], status["wrong"]) == (0, 0)
    assert len({share["job"] for share in judged}) >= 3
    assert {share["height"] for share in judged} == {1000, 1001}
    assert {share["difficulty"] for share in judged} >= {easy, harder}
