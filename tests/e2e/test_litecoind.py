"""Solo mining against Debian's litecoind, on regtest."""

import contextlib
import hmac

import pytest

from harness.litecoind import Litecoind
from harness.miner import SANITIZED, Miner, run, wait_for
from harness.node import TOO_HARD
from harness.rpc import Page, RpcError, RpcServer

PASSWORD = "open sesame"
RPC_AUTH = f"-rpcauth=rig:salt${hmac.new(b'salt', PASSWORD.encode(), 'sha256').hexdigest()}"
LOGIN = ("-u", "rig", "-p", PASSWORD)
MWEB_HEIGHT = 432

# They share one chain, so one process runs them, in order.
pytestmark = pytest.mark.xdist_group("litecoind")


@contextlib.contextmanager
def first_node(folder):
    with Litecoind(folder / "first", RPC_AUTH) as node:
        node.call("createwallet", "test")
        generate(node, 1)
        yield node


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Each test goes on with the chain as the last one left it."""
    folder = tmp_path_factory.mktemp("litecoin")
    with first_node(folder) as first, Litecoind(folder / "second", peer=first):
        wait_for(lambda: first.call("getconnectioncount"))
        yield first


@pytest.fixture
def relay(node, stack):
    """Passes calls on to the node, so that a test can watch and change them."""
    server = stack.enter_context(RpcServer())

    def forward(call):
        try:
            return node.call(call.method, *call.params)
        except (OSError, RpcError):
            if "longpollid" in call.options:  # it outlives the test, and the node
                return Page(0)
            raise

    server.forward = forward
    server.methods = dict.fromkeys(
        ["validateaddress", "createrawtransaction", "getblocktemplate", "submitblock"], forward
    )
    return server


def generate(node, count):
    node.call("generatetoaddress", max(count, 0), node.call("getnewaddress"))


def flags(url, address):
    return ["-a", "scrypt", "-o", url, "--coinbase-addr", address, "--backend", "cpu"]


def mine_blocks(node, count, kind="bech32", url=None):
    """Checks that the chain has grown by so many, all paying a new address in full, and returns them."""
    address, before = node.call("getnewaddress", "", kind), node.call("getblockcount")
    with Miner(SANITIZED, *flags(url or node.url, address), *LOGIN, "--shares-limit", count) as miner:
        assert miner.process.wait(120) == 0
        assert f"{count} accepted, 0 rejected" in miner.log
        assert PASSWORD not in miner.log
        blocks = [node.block_at(height) for height in range(before + 1, before + count + 1)]
        for block in blocks:
            stats = node.call("getblockstats", block["hash"])
            paid = block["tx"][0]["vout"][0]
            assert paid["scriptPubKey"]["addresses"] == [address]
            assert round(paid["value"] * 10**8) >= stats["subsidy"] > 0
            assert node.call("gettransaction", block["tx"][0]["txid"])["details"][0]["address"] == address
            assert (
                f"found block {block['height']} (1/1): {node.call('getblockheader', block['hash'], False)}"
                in miner.log
            )
        return blocks


def refusal(url, address, *login):
    result = run(SANITIZED, *flags(url, address), *login, "--time-limit", 60)
    assert result.returncode == 1, result.stderr
    assert "mining scrypt" not in result.stderr
    return result.stderr


@pytest.mark.parametrize("kind", ["legacy", "p2sh-segwit", "bech32"])
def test_the_reward_reaches_each_kind_of_address(node, kind):
    assert len(mine_blocks(node, 7, kind)) == 7


def test_a_block_with_segwit_transactions_earns_their_fees(node):
    generate(node, 105)
    sent = {node.call("sendtoaddress", node.call("getnewaddress", "", "bech32"), 40) for _ in range(6)}
    (block,) = mine_blocks(node, 1)
    assert {each["txid"] for each in block["tx"][1:]} == sent
    assert any(each["txid"] != each["hash"] for each in block["tx"][1:])
    stats = node.call("getblockstats", block["hash"])
    assert (
        round(block["tx"][0]["vout"][0]["value"] * 10**8)
        == stats["subsidy"] + stats["totalfee"]
        > stats["subsidy"]
    )


def test_long_polling_brings_the_next_block(node, relay):
    def out_of_reach(call):
        template = relay.forward(call)
        return {**template, "target": TOO_HARD} if isinstance(template, dict) else template

    relay.methods["getblocktemplate"] = out_of_reach
    with Miner(SANITIZED, *flags(relay.url, node.call("getnewaddress")), *LOGIN):
        for _ in range(3):
            tip = node.call("getbestblockhash")
            wait_for(lambda tip=tip: any(each.startswith(tip) for each in relay.long_polls()), 20)
            generate(node, 1)
    plain = [
        call
        for call in relay.heard("getblocktemplate")
        if call.options.keys().isdisjoint({"longpollid", "mode"})
    ]
    assert len(plain) == 1


def test_a_node_too_old_to_give_an_address_s_script(node, relay):
    relay.methods["validateaddress"] = lambda call: {"isvalid": relay.forward(call)["isvalid"]}
    mine_blocks(node, 1, "p2sh-segwit", relay.url)
    assert relay.heard("createrawtransaction")


def test_an_unknown_address_is_refused(node):
    log = refusal(node.url, "1111111111111111111114oLvT2", *LOGIN)
    assert 'does not know the address "1111111111111111111114oLvT2"' in log


def test_an_mweb_address_is_refused(node):
    assert "does not say how to pay" in refusal(node.url, node.call("getnewaddress", "", "mweb"), *LOGIN)


def test_a_wrong_password_is_refused(node):
    log = refusal(node.url, node.call("getnewaddress"), "-u", "rig", "-p", "open barley")
    assert "refused the login: HTTP 401" in log
    assert "barley" not in log


def test_a_missing_rule_is_refused_in_the_node_s_words(node, relay):
    relay.methods["getblocktemplate"] = lambda _: node.call("getblocktemplate", {"rules": ["segwit"]})
    assert "must be called with the segwit & mweb rule sets" in refusal(
        relay.url, node.call("getnewaddress"), *LOGIN
    )


def test_blocks_that_the_node_would_reject_are_never_mined(node, relay):
    def too_generous(call):
        answer = relay.forward(call)
        return answer if "mode" in call.options else {**answer, "coinbasevalue": answer["coinbasevalue"] + 1}

    relay.methods["getblocktemplate"] = too_generous
    assert 'would reject adit\'s blocks: "bad-cb-amount"' in refusal(
        relay.url, node.call("getnewaddress"), *LOGIN
    )


def test_blocks_with_mweb_and_past_height_500(node):
    generate(node, MWEB_HEIGHT - 1 - node.call("getblockcount"))
    node.call("sendtoaddress", node.call("getnewaddress", "", "mweb"), 1)
    assert all("mweb" in block for block in mine_blocks(node, 2))
    generate(node, 498 - node.call("getblockcount"))
    node.call("sendtoaddress", node.call("getnewaddress", "", "mweb"), 1)
    blocks = mine_blocks(node, 5)
    assert blocks[-1]["height"] == 503
    assert blocks[-1]["tx"][0]["vin"][0]["coinbase"].startswith("02f701")


def test_waits_for_peers_and_follows_the_cookie_through_a_restart(tmp_path):
    with first_node(tmp_path) as node:
        config = f'[[pool]]\nurl = "{node.url}"\nalgo = "scrypt"\ncookie_file = "{node.cookie}"\n'
        address = node.call("getnewaddress")
        with Miner(SANITIZED, "--backend", "cpu", "--coinbase-addr", address, config=config) as miner:
            miner.wait_for_log("is not connected!")
            with Litecoind(tmp_path / "second", peer=node):
                miner.wait_for_log("block 2 accepted")
                old_cookie = node.cookie.read_text()
                node.stop()
            node.start()
            assert node.cookie.read_text() != old_cookie
            height = node.call("getblockcount")
            with Litecoind(tmp_path / "third", peer=node):
                miner.wait_for_log(f"block {height + 2} accepted")
            assert old_cookie.split(":")[1] not in miner.log
