"""Solo mining against stand-ins: what litecoind does not ask for, and what it does not do wrong."""

import itertools
import json
import re
import time

import pytest

from harness.miner import SANITIZED, Miner, run, wait_for
from harness.node import EASY, TOO_HARD, Getwork, Node, script_of, swapped, transaction
from harness.rpc import Page, failing

REWARD = 50 * 10**8
OWN = script_of("mine")
SCRIPT = script_of("theirs")


@pytest.fixture
def start_node(stack):
    return lambda *arguments, **fields: stack.enter_context(Node(*arguments, **fields))


@pytest.fixture
def node(start_node):
    return start_node()


def config_for(url, address="mine", algo="sha256d", keys='user = "rig"\npassword = "open sesame"'):
    return f'[[pool]]\nurl = "{url}"\nalgo = "{algo}"\naddress = "{address}"\n{keys}\n'


@pytest.fixture
def solo(stack):
    def start(url, *flags, more="", binary=SANITIZED, **settings):
        config = config_for(url, **settings) + more
        return stack.enter_context(Miner(binary, "--backend", "cpu", *flags, config=config))

    return start


@pytest.fixture
def first_block(start_node, solo):
    def mine(**fields):
        node = start_node(**fields)
        solo(node.url).wait_for_log("block 1000 accepted")
        return node.blocks[0]

    return mine


@pytest.fixture
def refusal(tmp_path):
    def log_of(node, **settings):
        (tmp_path / "adit.toml").write_text(config_for(node.url, **settings))
        result = run(SANITIZED, "-c", tmp_path / "adit.toml", "--backend", "cpu", "--time-limit", 60)
        assert result.returncode == 1, result.stderr
        assert "mining sha256d" not in result.stderr
        assert result.stderr.endswith("no pool or node is left to mine at\n")
        return result.stderr

    return log_of


def logged_block(log):
    return "".join(re.findall(r"found block .* \(\d+/\d+\): (\w+)", log))


def test_heights_at_each_boundary_of_their_encoding(start_node, solo):
    pushes = {
        **{1: "51", 16: "60", 17: "0111", 127: "017f", 128: "028000", 255: "02ff00", 256: "020001"},
        **{32767: "02ff7f", 32768: "03008000", 65535: "03ffff00", 65536: "03000001"},
        **{8388607: "03ffff7f", 8388608: "0400008000", 2**31 - 1: "04ffffff7f"},
    }
    node = start_node(pushes, coinbaseaux={"flags": "062f503253482f"})
    miner = solo(node.url, "-d", "0,1")
    miner.wait_for_log(f"block {2**31 - 1} accepted")
    assert [block.script[:-13].hex() for block in node.blocks] == [
        push + "062f503253482f" for push in pushes.values()
    ]
    assert all(block.outputs == [(REWARD, OWN)] for block in node.blocks)
    status = miner.status()
    assert (status["accepted"], status["rejected"], status["pools"][0]["url"]) == (len(pushes), 0, node.url)


def test_dash_s_payees_and_payload(first_block):
    block = first_block(
        masternode=[
            {"payee": "", "script": "6a", "amount": 7},
            {"payee": "x", "script": SCRIPT.hex(), "amount": 2**32},
        ],
        superblock=[{"payee": "treasury", "amount": 11}],
        coinbase_payload="ab" * 300,
    )
    assert block.outputs == [
        (REWARD - 2**32 - 18, OWN),
        (7, b"\x6a"),
        (2**32, SCRIPT),
        (11, script_of("treasury")),
    ]
    assert (block.version.hex(), block.payload) == ("03000500", b"\xab" * 300)


@pytest.mark.parametrize(
    ("fields", "paid"),
    [
        ({"masternode": {"payee": "theirs", "amount": 9}}, [(9, SCRIPT)]),
        ({"payee": "theirs", "payee_amount": 9}, [(9, SCRIPT)]),
        ({"masternode": {}, "superblock": [], "payee": "", "payee_amount": ""}, []),
    ],
)
def test_payees_of_older_forks(first_block, fields, paid):
    assert first_block(**fields).outputs == [(REWARD - sum(amount for amount, _ in paid), OWN), *paid]


@pytest.mark.parametrize(("rules", "witness"), [(["csv", "!segwit"], [bytes(32)]), (["csv"], [])])
def test_the_witness_comes_only_once_segwit_is_active(first_block, rules, witness):
    commitment = "6a24aa21a9ed" + "11" * 32
    block = first_block(rules=rules, default_witness_commitment=commitment)
    assert (block.outputs[-1], block.witness) == ((0, bytes.fromhex(commitment)), witness)


@pytest.mark.parametrize(("mutable", "script_size"), [(["coinbase/append"], 16), ([], 3)])
def test_a_coinbase_of_the_node_s_own(start_node, solo, mutable, script_size):
    middle = (
        "01" + "00" * 32 + "ffffffff" + "0302e803" + "ffffffff" + "01" + "05" + "00" * 7 + "19" + SCRIPT.hex()
    )
    data = "01000000" + "0001" + middle + "0120" + "77" * 32 + "00000000"
    node = start_node(coinbasetxn={"data": data}, coinbasevalue=None, mutable=mutable, workid='a"b')
    miner = solo(node.url)
    miner.wait_for_log("block 1000 accepted")
    (block,) = node.blocks
    assert (len(block.script), block.outputs, block.witness) == (script_size, [(5, SCRIPT)], [b"\x77" * 32])
    assert node.heard("submitblock")[0].params[1] == {"workid": 'a"b'}
    assert "not to the configured address" in miner.log


def test_two_rigs_with_one_address_search_different_headers(first_block):
    assert first_block().script[:-8] != first_block().script[:-8]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"rules": ["segwit", "!signet"]}, 'has the rule "!signet"'),
        (
            {"founder": {"payee": "theirs", "amount": 5}},
            'a payee of a kind that adit does not know: "founder"',
        ),
        ({"payee": "bad one", "payee_amount": 5}, 'the address "bad one": "Invalid checksum"'),
        ({"masternode": [{"script": "6a", "amount": REWARD + 1}]}, "more than the whole reward"),
    ],
)
def test_a_template_that_adit_cannot_honour_is_refused(start_node, refusal, fields, words):
    assert words in refusal(start_node(**fields))


def test_a_bad_or_missing_address_is_refused(node, refusal):
    assert '"Invalid checksum"' in refusal(node, address="bad")
    assert not node.heard("getblocktemplate")
    assert "needs an address" in refusal(node, address="")


def test_a_node_s_words_stay_text_and_show_no_password(node, refusal):
    node.methods["getblocktemplate"] = failing(-8, "open sesame\n\x1b[2Jerror: forged")
    assert 'getblocktemplate fails with "***??[2Jerror: forged"' in refusal(node)


def test_a_refused_node_leaves_the_cards_to_the_next_pool(node, pool, solo):
    node.login = "rig:other"
    miner = solo(
        node.url,
        more=f'[[pool]]\nurl = "{pool.url}"\nuser = "me"\nalgo = "sha256d"\n[network]\nfailback_s = 1',
    )
    pool.wait_for_shares()
    time.sleep(1.5)
    assert [each["state"] for each in miner.status()["pools"]] == ["stopped", "mining"]
    assert len(node.calls) == 1


def test_a_node_that_has_given_work_is_tried_again_after_a_refusal(start_node, solo):
    node = start_node(target=TOO_HARD)
    miner = solo(node.url)
    wait_for(node.long_polls)
    node.new_tip(rules=["!future"])
    miner.wait_for_log('"!future", which adit does not know; trying again')
    assert miner.status()["state"] == "connecting"
    node.new_tip(rules=[], target=EASY)
    miner.wait_for_log("block 1000 accepted")


@pytest.mark.parametrize(
    ("method", "words"),
    [
        (failing(-10, "Coin is downloading blocks..."), '"Coin is downloading blocks..."; trying again'),
        (lambda _: Page(503, b"Work queue depth exceeded"), 'HTTP 503 "Work queue depth exceeded"'),
        (lambda _: Page(200, b"[" * 2_000_000), "more than a million values"),
        (lambda _: Page(200, b" " * (65 << 20)), "larger than 64 MB"),
        (lambda _: time.sleep(3), "timeout: no answer in 2 s"),
    ],
)
def test_a_node_that_is_not_ready_is_waited_for(node, solo, method, words):
    node.methods["getblocktemplate"] = method
    miner = solo(node.url, more="[network]\nlogin_timeout_s = 2" if "timeout" in words else "")
    miner.wait_for_log(words)
    node.methods["getblocktemplate"] = node.getblocktemplate
    miner.wait_for_log("block 1000 accepted")


def test_a_block_is_sent_until_the_node_is_back_even_while_a_pool_has_the_cards(node, pool, solo):
    methods = node.methods

    def go_away(_):
        node.methods = dict.fromkeys(methods, lambda _: Page(0))
        return Page(0)

    node.fields["longpollid"] = None
    node.methods = {**methods, "submitblock": go_away}
    miner = solo(node.url, more=f'[[pool]]\nurl = "{pool.url}"\nuser = "me"\nalgo = "sha256d"\n')
    pool.wait_for_shares()
    node.methods = methods
    miner.wait_for_log("block 1000 accepted")
    assert {call.params[0] for call in node.heard("submitblock")} == {logged_block(miner.log)}
    assert miner.log.count("cannot hand over block 1000") == 1


def test_a_block_whose_answer_was_lost_counts_as_accepted(node, solo):
    node.methods["submitblock"] = lambda call: node.submitblock(call) or Page(0)
    solo(node.url).wait_for_log("block 1000 accepted")
    assert len(node.heard("submitblock")) == 2


def test_a_rejected_or_undelivered_block_is_named(node, solo):
    answers = itertools.chain(["bad-cb-height"], itertools.repeat(Page(0)))
    node.methods["submitblock"] = lambda _: next(answers)
    miner = solo(node.url)
    miner.wait_for_log("cannot hand over")
    assert miner.status()["rejected"] == 1
    miner.stop()
    assert 'block 1000 rejected: "bad-cb-height"' in miner.log
    assert "stopping with no verdict on block 1000" in miner.log


def test_a_template_of_8_mb_is_read_off_the_loop_and_its_block_is_logged_whole(start_node, solo):
    node = start_node(transactions=[transaction(n, 200) for n in range(15000)])
    assert len(json.dumps(node.template())) > 8 * 10**6
    miner = solo(node.url)

    def processor_time(task):
        with open(f"/proc/{miner.process.pid}{task}/stat") as stat:
            return sum(map(int, stat.read().rsplit(")", 1)[1].split()[11:13]))

    wait_for(lambda: "mining sha256d" in miner.log, 120)
    assert processor_time(f"/task/{miner.process.pid}") < processor_time("") / 2
    wait_for(lambda: "block 1000 accepted" in miner.log, 120)
    assert logged_block(miner.log) == node.heard("submitblock")[0].params[0]


def test_without_long_polling_the_node_is_asked_again(start_node, solo):
    node = start_node(target=TOO_HARD, longpollid=None)
    miner = solo(node.url)
    miner.wait_for_log("mining sha256d")
    node.new_tip(target=EASY)
    miner.wait_for_log("block 1000 accepted")


def test_a_long_poll_follows_its_own_path_but_goes_to_no_other_server(start_node, solo):
    other, node = start_node(), start_node(target=TOO_HARD, longpolluri="/wait?for=block")
    miner = solo(node.url + "/wallet/key")
    wait_for(node.long_polls)
    assert {call.path for call in node.calls} == {"/wallet/key", "/wait?for=block"}
    node.new_tip(longpolluri=other.url + "/wait")
    miner.wait_for_log("ignored a long poll at another address")
    assert not other.calls
    assert "key" not in miner.log + json.dumps(miner.status())


def test_a_long_poll_that_never_waits_is_not_hammered(start_node, solo):
    node = start_node(target=TOO_HARD)
    node.methods["getblocktemplate"] = lambda _: node.template()
    solo(node.url)
    wait_for(node.long_polls)
    time.sleep(2)
    assert len(node.long_polls()) <= 5


def test_a_cookie_is_waited_for_and_read_as_people_save_it(node, solo, tmp_path):
    node.login = "__cookie__:a:b"
    miner = solo(node.url, keys=f'cookie_file = "{tmp_path}/.cookie"')
    miner.wait_for_log(".cookie: No such file")
    (tmp_path / "new").write_text("\ufeff__cookie__:a:b\r\n")
    (tmp_path / "new").rename(tmp_path / ".cookie")
    miner.wait_for_log("block 1000 accepted")


@pytest.mark.parametrize(("algorithm", "to_wire"), [("sha256d", swapped), ("mjollnir", bytes)])
def test_getwork(node, solo, algorithm, to_wire):
    work = Getwork(node, to_wire, target="01" + "0" * 62)
    miner = solo(node.url, "--shares-limit", 3, algo=algorithm)
    assert miner.process.wait(60) == 0
    assert len(work.taken) == 3
    work.check_taken(algorithm, 80)
    assert miner.log.count("not to the configured address") == 1


def test_getwork_carries_heavy_s_vote(node, solo):
    work = Getwork(node, bytes, tail=b"\0\0\x34\x02", target="01" + "0" * 62, maxvote="0002")
    assert solo(node.url, "--shares-limit", 1, "--vote", 1000, algo="heavy", address="").process.wait(60) == 0
    assert work.taken[0][80:84] == b"\x00\x02\x34\x02"
    work.check_taken("heavy", 84)


def test_getwork_s_long_poll(node, solo):
    work = Getwork(node, target=TOO_HARD)
    node.headers = {"X-Long-Polling": "/LP"}
    solo(node.url, address="")
    wait_for(lambda: node.calls and node.calls[-1].path == "/LP")
    node.methods["getwork"] = lambda call: (
        work.getwork(call) if call.params or call.path == "/LP" else Page(0)
    )
    work.previous, work.target = bytes(32), EASY
    work.new_block.set()
    assert wait_for(lambda: work.taken)[0][4:36] == bytes(32)
