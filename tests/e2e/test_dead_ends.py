"""A config that reads well, but with which nothing can be mined, and the last good one."""

import pytest

from harness.equihash import EquihashPool
from harness.miner import SANITIZED, run
from harness.node import Node
from harness.ports import free_port
from harness.record import wait_for_notice
from harness.rig import pool_section


@pytest.fixture
def too_large(stack):
    pool = stack.enter_context(EquihashPool(port=free_port(), n=200, k=9))
    return pool_section(pool.url, algo="equihash_200_9")


@pytest.fixture
def refusing_node(stack):
    node = stack.enter_context(Node())
    return (
        f'[[pool]]\nurl = "{node.url}"\nalgo = "sha256d"\naddress = "mine"\nuser = "a"\npassword = "wrong"\n'
    )


@pytest.mark.parametrize(
    ("dead_end", "words"), [("too_large", "needs a card"), ("refusing_node", "no pool or node is left")]
)
def test_the_last_good_config_takes_over_and_stays_the_last_good_one(dead_end, words, request, pool, rig):
    miner = rig.start(pool_section(pool.url))
    miner.wait_until_mining(0)
    miner.stop()

    for _ in range(2):
        miner = rig.start(request.getfixturevalue(dead_end))
        miner.wait_for_log("MINING ON THE LAST GOOD CONFIG")
        wait_for_notice(miner, words)
        miner.wait_until_mining(0)
        assert words in miner.status()["config"]["problem"]
        assert miner.stop() == 0
        assert pool.url in (rig.state / "last-good.toml").read_text()


def test_an_older_wallet_is_no_way_round_cards_that_cannot_mine(too_large, rig):
    rig.store({"last-good.toml": "# adit state, format 1\n" + too_large.replace("wallet", "old wallet")})
    (rig.folder / "adit.toml").write_text(too_large)
    flags = ["--backend", "cpu", "--state-dir", rig.state, "--socket", rig.folder / "socket"]
    result = run(SANITIZED, "-c", rig.folder / "adit.toml", *flags)
    assert result.returncode == 1 and "needs a card" in result.stderr and "LAST GOOD" not in result.stderr
