"""What pools say in each dialect, and what they are told.

Runs that need a light cache use the unsanitized build.
"""

import os
import re
import time

import pytest

from harness.dag_pools import DagPool
from harness.dialects import DIALECTS, cutting, pool_of, refusing, sloppy
from harness.etchash_pools import ADDRESS, OpenEtcPool, YesPool
from harness.miner import RELEASE, SANITIZED, Miner, run, wait_for
from harness.pool import difficulty_for
from harness.ports import free_port

BESU_SUBSCRIPTION = [["mining.notify", "0x5e55104", "EthereumStratum/1.0.0"], "080c"]


@pytest.fixture
def serve(stack):
    def start(kind, *arguments, **settings):
        return stack.enter_context(kind(*arguments, port=free_port(), **settings))

    return start


@pytest.fixture
def start_miner(stack):
    def start(config, binary=RELEASE, **options):
        return stack.enter_context(Miner(binary, "--backend", "cpu", config=config, **options))

    return start


def section(pool, name="main", **keys):
    keys = {"name": name, "url": pool.url, "user": ADDRESS, "algo": pool.algorithm, **keys}
    if hasattr(pool, "personalization"):
        keys.update(algo=f"{pool.n}_{pool.k}", personalization=pool.personalization)
    return "[[pool]]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())


def a_card_for_each(*pool_lists):
    groups = [f"[[gpu]]\nmatch = {card}\npools = {pools}\n" for card, pools in enumerate(pool_lists)]
    return f"[rig]\ndevices = {[*range(len(groups))]}\n" + "".join(groups)


def side_by_side(pools, keys):
    """Each pool with its keys and a card of its own, so that one light cache serves them all."""
    names = [f"p{number}" for number in range(len(pools))]
    sections = [section(pool, name, **own) for pool, name, own in zip(pools, names, keys, strict=True)]
    return "".join(sections) + a_card_for_each(*([name] for name in names))


def pool_status(miner, key):
    return {pool["name"]: pool[key] for pool in miner.status()["pools"]}


def methods(pool):
    return [request["method"] for request in pool.requests]


def test_all_of_the_login_reaches_an_eth_proxy_pool(serve, start_miner):
    whole = [f"{ADDRESS}/rig1/me@example.org", f"{ADDRESS}.rig1/me@example.org"]
    users = [f"{ADDRESS}.garage-rig-01", *whole]
    pools = [serve(DagPool, "eth_proxy") for _ in users]
    start_miner(side_by_side(pools, [{"user": user, "dialect": "eth_proxy"} for user in users]))
    wait_for(lambda: all(pool.shares for pool in pools))
    assert [pool.requests[0]["params"][0] for pool in pools] == [ADDRESS, *whole]
    for requests in ([pool.requests[0] for pool in pools], [pool.submits[0] for pool in pools]):
        assert [request.get("worker", "none") for request in requests] == ["garage-rig-01", "none", "none"]


def test_a_stratum1_pool_is_known_by_its_jobs(serve, start_miner):
    replies, dialects = [BESU_SUBSCRIPTION] * 2 + [True] * 2, ["auto", "ethereum_stratum"] * 2
    pools = [serve(DagPool, "stratum1", height=30000, subscription=reply) for reply in replies]
    miner = start_miner(side_by_side(pools, [{"user": "me.rig1", "dialect": name} for name in dialects]))
    miner.wait_until_mining(*range(len(pools)))
    assert [pool.connections for pool in pools] == [1] * 4 and "check user and password" not in miner.log
    miner.stop()
    for pool in pools:
        share = pool.shares[0]
        numbers = [f"0x{share.nonce:016x}", f"0x{share.job.header_hash}", f"0x{share.mix}"]
        assert pool.submits[0]["params"] == ["me.rig1", share.job.id, *numbers]
    for pool in (pools[0], pools[-1]):
        pool.check_share(pool.shares[0])


def test_only_a_job_settles_the_dialect(serve, start_miner):
    pools = [serve(YesPool, subscription=reply) for reply in (BESU_SUBSCRIPTION, True)]
    miner = start_miner(side_by_side(pools, [{}, {}]) + "[network]\nlogin_timeout_s = 2\n")
    miner.wait_until_mining(0, 1)
    for pool in pools:
        pool.hang_up()
    wait_for(lambda: all(methods(pool).count("eth_submitLogin") >= 2 for pool in pools))
    assert [methods(pool).count("mining.subscribe") for pool in pools] == [1, 1]
    assert "check user and password" not in miner.log


@pytest.mark.parametrize(
    ("dialect", "short_field"),
    [
        pytest.param("bitcoin", 1, id="bitcoin-previous block"),
        pytest.param("zip301", 1, id="zip301-version"),
        pytest.param("zip301", 3, id="zip301-merkle root"),
        pytest.param("zip301", 5, id="zip301-time"),
        pytest.param("kawpow", 1, id="kawpow-header"),
        pytest.param("ethereum_stratum", 2, id="ethereum_stratum-header"),
        pytest.param("stratum1", 1, id="stratum1-header"),
        pytest.param("eth_proxy", 0, id="eth_proxy-header"),
    ],
)
def test_sloppy_spelling_is_forgiven_and_a_short_field_is_not(dialect, short_field, serve, start_miner):
    pool = serve(pool_of, dialect, rewrite=sloppy(dialect))
    miner = start_miner(section(pool), RELEASE if isinstance(pool, DagPool) else SANITIZED)
    pool.wait_for_shares(4)
    wait_for(lambda: miner.status()["accepted"] >= 4)
    assert miner.status()["rejected"] == 0 and "warning: " not in miner.log, miner.log
    if pool.algorithm == "etchash":
        assert pool_status(miner, "difficulty")["main"] == pytest.approx(difficulty_for(20), rel=1e-3, abs=0)
    elif pool.algorithm == "kawpow":
        pool.check_share(pool.shares[0])

    good_job, connections = pool.shares[0].job, pool.connections
    pool.rewrite = cutting(short_field)
    pool.notify(clean=True, work=1)
    wait_for(lambda: re.search("warning: .*job", miner.log))
    pool.wait_for_shares(3, good_job)
    assert all(share.job is good_job for share in pool.shares) and pool.connections == connections


@pytest.mark.parametrize(
    "refusal",
    [
        lambda words: {"id": 999, "jsonrpc": "2.0", "result": False, "error": words},
        lambda words: {"id": None, "result": None, "error": [24, words, None]},
    ],
    ids=["999", "null"],
)
def test_a_login_that_is_refused_under_another_id_shows_the_pools_words(refusal, serve, start_miner):
    """The pools stay connected and the timeout is far off, so only the refusal can move the miner on."""
    words = {dialect: f"No account at the {dialect} pool" for dialect in DIALECTS}
    config = "[network]\nlogin_timeout_s = 300\n"
    for dialect in DIALECTS:
        pool = serve(pool_of, dialect, accept_login=False, rewrite=refusing(**refusal(words[dialect])))
        config += section(pool, dialect)
    miner = start_miner(config, SANITIZED)
    for dialect in DIALECTS:
        miner.wait_for_log(words[dialect])
        wait_for(lambda name=dialect: words[name] in pool_status(miner, "last_error")[name])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (b"HTTP/1.1 400 Bad Request\r\nServer: web\r\n\r\n<html></html>\r\n", "HTTP/1.1 400 Bad Request"),
        (b"This port is closed for repairs\nTry again at noon\n", "This port is closed for repairs"),
        (b"Too many connections", "Too many connections"),
        (b'{"id":999,"result":false,"error":"Region not served"}\n', "Region not served"),
    ],
    ids=["http", "text", "no line end", "999"],
)
def test_whatever_answers_the_handshake_is_quoted(answer, words, serve, start_miner):
    last_words = {"mining.subscribe": answer, "eth_submitLogin": answer}
    names = ["bitcoin", "zip301", "kawpow", "eth_proxy"]
    config = "".join(section(serve(pool_of, name, last_words=last_words), name) for name in names)
    miner = start_miner(config, SANITIZED)
    wait_for(lambda: all(pool_status(miner, "last_error").values()))
    for name, error in pool_status(miner, "last_error").items():
        assert words in error and re.search(f"pool {name}: .*{re.escape(words)}", miner.log)


def test_a_pool_without_work_is_quoted(serve, start_miner):
    pool = serve(OpenEtcPool, jobs_to_withhold=1000)
    miner = start_miner(section(pool), SANITIZED)
    assert "Work not ready" in wait_for(lambda: pool_status(miner, "last_error")["main"])


def test_a_dialect_that_worked_outlasts_trouble_a_reload_and_a_restart(serve, start_miner, tmp_path):
    def mines_again_after(step):
        logins = len(pool.logins)
        step()
        wait_for(lambda: len(pool.logins) > logins)
        pool.wait_for_shares(2)
        assert pool.unknown_methods == ["mining.subscribe"]

    pool = serve(OpenEtcPool)
    miner = start_miner(section(pool), folder=tmp_path)
    pool.wait_for_shares(2)
    for trouble in [{}, {"connections_to_close": 1}, {"jobs_to_withhold": 1}, {"logins_to_refuse": 2}]:
        vars(pool).update(trouble)
        mines_again_after(pool.hang_up)

    other_address = "0x" + "cd" * 20
    miner.config.write_text(section(pool, user=other_address))
    mines_again_after(lambda: miner.command("reload", check=True))
    assert pool.logins[-1] == other_address

    miner.stop()
    mines_again_after(lambda: start_miner(None, folder=tmp_path))


def test_the_dialect_outlasts_a_restart_without_a_state_folder(serve, tmp_path):
    pool = serve(OpenEtcPool)
    config = tmp_path / "adit.toml"
    config.write_text(section(pool))
    for _ in range(2):
        flags = ["--socket", tmp_path / "s", "--backend", "cpu", "--shares-limit", 1]
        run(RELEASE, "-c", config, *flags, check=True)
    assert len(pool.logins) == 2 and pool.unknown_methods == ["mining.subscribe"]


def test_a_login_that_never_worked_costs_one_unknown_method(serve, start_miner):
    pool = serve(OpenEtcPool, logins_to_refuse=3)
    miner = start_miner(section(pool))
    wait_for(lambda: pool.logins)
    assert "Invalid login" in miner.log and len(pool.unknown_methods) <= 1


def test_each_group_of_cards_costs_one_unknown_method_at_most(serve, start_miner):
    pool, spare = serve(OpenEtcPool), serve(OpenEtcPool, logins_to_refuse=1000)
    groups = a_card_for_each(["main"], ["main", "spare"])
    miner = start_miner(section(pool) + section(spare, "spare") + groups)
    miner.wait_until_mining(0, 1)
    assert len(pool.logins) == 2
    pool.logins_to_refuse = 2
    pool.hang_up()
    wait_for(lambda: len(pool.logins) == 4)
    assert len(pool.unknown_methods) <= 2 and len(spare.unknown_methods) <= 1


@pytest.mark.slow
def test_the_rate_is_reported_to_pools_that_take_it(serve, start_miner):
    pools = {
        "proxy": serve(DagPool, "eth_proxy"),
        "besu": serve(DagPool, "stratum1"),
        "refuses": serve(DagPool, "ethereum_stratum", on_rate_report="refuse"),
        "hangs-up": serve(DagPool, "eth_proxy", on_rate_report="hang up"),
    }
    users = dict.fromkeys(pools, f"{ADDRESS}.garage-rig-01") | {"hangs-up": f"{ADDRESS}/me@example.org"}
    config = "".join(section(pool, name, user=users[name]) for name, pool in pools.items())
    miner = start_miner(config + a_card_for_each(*([name] for name in pools)))
    for card in miner.wait_until_mining(*range(len(pools))):
        os.setpriority(os.PRIO_PROCESS, card["pid"], 10)  # other tests need the cores more

    samples = []
    while not all(pool.rate_reports for pool in pools.values()):
        assert len(samples) < 40, miner.log
        samples.append((time.monotonic(), pool_status(miner, "rate")))
        time.sleep(1)
    for name, pool in pools.items():
        (report,) = pool.rate_reports
        assert report.at - pool.shares[0].job.sent_at <= 30
        rate, rig_id = report.request["params"]
        # Besu reads the rate as whole bytes.
        assert re.fullmatch("0x([0-9a-f]{2})+", rate) and re.fullmatch("0x[0-9a-f]{64}", rig_id)
        rates = [sample[name] for at, sample in samples if abs(at - report.at) < 5]
        assert min(rates) / 2 < int(rate, 16) < max(rates) * 2
    assert pools["proxy"].rate_reports[0].request["worker"] == "garage-rig-01"
    assert "worker" not in pools["hangs-up"].rate_reports[0].request
    assert pools["refuses"].connections == 1

    # The pool that takes reports is hung up last, so when its next one comes the others' would be due.
    for name in ("refuses", "proxy"):
        pools[name].wait_for_shares(1)
        pools[name].hang_up()
    wait_for(lambda: len(pools["proxy"].rate_reports) == 2, seconds=75)
    time.sleep(2)
    for name in ("refuses", "hangs-up"):
        assert len(pools[name].rate_reports) == 1
        pools[name].wait_for_shares(1)
