"""KawPow and Etchash from pool to share, on the CPU backend.

A light cache takes the sanitized build seconds.
"""

import os
import re
import signal
from pathlib import Path

import pytest

from harness.algorithms import DAG
from harness.dag_pools import SEEDS, DagPool
from harness.miner import RELEASE, SANITIZED, memory_kb, run, wait_for
from harness.rig import pool_section
from harness.vectors import check_dag_scan, records

CPU = ("--backend", "cpu")
HASH = "11" * 32


@pytest.fixture
def start_pool(stack):
    return lambda *arguments, **settings: stack.enter_context(DagPool(*arguments, **settings))


def memory_files(miner):
    """The supervisor's."""
    found = []
    for link in Path(f"/proc/{miner.process.pid}/fd").iterdir():
        try:
            found += [link.stat()] * os.readlink(link).startswith("/memfd:adit")
        except FileNotFoundError:
            continue
    return found


def light_caches(miner):
    return [file.st_size for file in memory_files(miner)]


def resource_builders(miner):
    def is_builder(pid):
        try:
            return Path(f"/proc/{pid}/comm").read_text() == "adit-resource\n"
        except (FileNotFoundError, ProcessLookupError):
            return False

    return list(filter(is_builder, miner.children()))


@pytest.mark.parametrize("algorithm", DAG)
def test_hash_prints_a_real_blocks_hash_and_mix(algorithm):
    block = records(algorithm, "real")[0]
    flags = ["--height", block["height"], "--nonce", block["nonce"]]
    result = run(RELEASE, "hash", "-a", algorithm, *flags, "0x" + block["input"].upper())
    assert result.stdout == f"{block['hash']}\n{block['mix']}\n", result.stderr


@pytest.mark.parametrize("algorithm", DAG)
def test_scan_goes_on_into_the_upper_half_of_the_nonce(algorithm):
    scan = next(scan for scan in records(algorithm, "scan") if 0 < int(scan["start"]) < 2**32)
    nonces = sorted(map(int, scan["nonces"]))
    start, last = max(n for n in nonces if n < 2**32), min(n for n in nonces if n >= 2**32)
    check_dag_scan(algorithm, {**scan, "start": start, "count": last - start + 1}, *CPU, "-d", "0,1")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["hash", "-a", "kawpow", "--nonce", 1, HASH], "--height: kawpow needs the block's height"),
        (["hash", "-a", "kawpow", "--height", 1, HASH], "--nonce: kawpow needs it"),
        (["hash", "-a", "etc", "--height", 1, "--nonce", 1, "11"], "hash of 32 bytes, and this has 1"),
        (["hash", "-a", "quark", "--height", 1, "11" * 80], "--height: quark has no use for it"),
        (["hash", "-a", "quark", "--nonce", 1, "11" * 80], "--nonce: quark has no use for it"),
        (["hash", "-a", "etc", "--height", 1, "--nonce", -1, HASH], "--nonce: must be a number"),
        (["bench", "-a", "kawpow", "--height", 15360000, *CPU], "kawpow is mined up to 15359999"),
        (["bench", "-a", "quark", "--height", 1, *CPU], "quark has no use for it"),
        (
            ["scan", "-a", "etc", "--height", 0, HASH, "--target", HASH, "--start", 2**64 - 1, "--count", 2],
            "goes past the last nonce, 18446744073709551615",
        ),
        (["-a", "kawpow", "-o", "http://127.0.0.1:1", "-u", "me"], "only at stratum pools"),
    ],
)
def test_bad_usage(arguments, complaint):
    result = run(SANITIZED, *arguments)
    assert result.returncode == 2 and complaint in result.stderr, result.stderr


def test_selftest():
    assert run(RELEASE, "selftest", "-a", "etchash_mordor", *CPU).stdout.endswith(": ok\n")


def test_a_program_compiles_without_a_card():
    architecture = (re.findall(r"sm_(\d+)", run(RELEASE, "--version").stdout) or ["86"])[-1]
    with open(os.memfd_create("code", os.MFD_ALLOW_SEALING), "rb") as code:
        path = f"/proc/{os.getpid()}/fd/{code.fileno()}"
        result = run(RELEASE, "resource", "-a", "kawpow", f"kawpow-program:1:{architecture}", path)
        if "this build has none" in result.stdout:
            pytest.skip("this build has no PTX compiler")
        assert result.returncode == 0, result.stdout
        assert code.read(4) == b"\x7fELF"


def test_workers_share_one_light_cache_and_the_next_is_made_ahead(start_pool, rig):
    pool = start_pool("kawpow", height=7499)
    miner = rig.start(
        rig.config(pool_section(pool.url, algo="kawpow"), "stall_s = 1"), "-d", "0,1", binary=RELEASE
    )
    cards = miner.wait_until_mining(0, 1)
    wait_for(lambda: sorted(light_caches(miner)) == [16776896, 16907456] and not resource_builders(miner))
    assert "building the dataset of epoch 0, 1.00 GiB" in miner.log
    assert all(memory_kb(card["pid"], "Anonymous") < 8000 for card in cards)
    assert memory_kb(miner.process.pid, "Anonymous") < 8000

    for height in (7500, 7499):
        pool.wait_for_shares(3, pool.move_to(height))
        pool.check_share(pool.shares[-1])
    assert "waiting for the light cache of epoch 1" not in miner.log
    assert [(card["restarts"], card["wrong"]) for card in miner.status()["devices"]] == [(0, 0)] * 2


def test_waiting_for_a_dataset_shows_in_the_status_and_is_no_stall(start_pool, rig):
    pool = start_pool("ethereum_stratum")
    miner = rig.start(rig.config(pool_section(pool.url, algo="etchash"), "stall_s = 1"))
    (builder,) = wait_for(lambda: resource_builders(miner))
    os.kill(builder, signal.SIGSTOP)
    since = miner.status()["uptime_s"]
    card = wait_for(lambda: (now := miner.status())["uptime_s"] > since + 2 and now["devices"][0])
    assert (card["state"], card["preparing"]) == ("starting", "waiting for the light cache of epoch 0")
    assert "card 0 is waiting for the light cache" in miner.command("status").stdout
    assert miner.incidents() == []

    os.kill(builder, signal.SIGKILL)
    (card,) = miner.wait_until_mining(0, seconds=120)
    assert "the process that builds its light cache was ended by signal 9" in miner.log
    assert (card["preparing"], card["restarts"]) == ("", 1)
    pool.check_share(pool.shares[0])


def test_a_pool_that_flips_between_epochs_costs_no_more_memory(start_pool, mine):
    pool = start_pool("kawpow")
    miner = mine(pool.url, "-a", "kawpow", binary=RELEASE)
    pool.wait_for_shares(1)
    for flip in range(60):
        pool.move_to(7500 * (3 * flip % 8))
        miner.status()
        assert sum(size > 0 for size in light_caches(miner)) <= 5 and len(resource_builders(miner)) <= 1
    pool.wait_for_shares(2, pool.move_to(22500))
    wait_for(lambda: len(light_caches(miner)) <= 3)
    assert miner.card()["restarts"] == 0


def test_a_pool_that_flips_between_two_coins_costs_each_light_cache_once(start_pool, mine):
    pool = start_pool("kawpow")
    miner = mine(pool.url, "-a", "kawpow", binary=RELEASE)
    pool.wait_for_shares(1)
    seen = set()
    for epoch in (0, 2, 0, 2):
        pool.wait_for_shares(1, pool.move_to(7500 * epoch))
        wait_for(lambda: not resource_builders(miner))
        seen |= {(file.st_size, file.st_ino) for file in memory_files(miner) if file.st_size}
    sizes = sorted(size for size, _ in seen)
    assert {16776896, 17039296} <= set(sizes) and sizes == sorted(set(sizes))


def test_kawpow_goes_by_the_height_unless_the_seed_is_another_epochs(start_pool, mine):
    pool = start_pool("kawpow", height=7500, seed=HASH)
    miner = mine(pool.url, "-a", "kawpow", binary=RELEASE)
    pool.wait_for_shares(1)
    for work in range(1, 4):
        pool.seed = f"{work:064x}"
        pool.wait_for_shares(1, pool.notify(clean=True, work=work))
    pool.check_share(pool.shares[-1])
    assert len(re.findall("warning: .*seed", miner.log)) == 1, miner.log
    assert pool.connections == 1

    pool.seed = SEEDS[3]
    ambiguous = pool.notify(clean=True, work=4)
    wait_for(lambda: pool.connections > 1)
    assert "seed" in miner.status()["pools"][0]["last_error"]
    assert ambiguous not in [share.job for share in pool.shares]


def test_an_absurd_height_and_an_unknown_seed_allocate_nothing(start_pool, rig):
    high, strange = start_pool("kawpow", height=10**12), start_pool("eth_proxy")
    high.seed = strange.seed = HASH
    miner = rig.start(
        rig.config(pool_section(high.url, "a", "kawpow") + pool_section(strange.url, "b", "etchash"))
    )
    miner.wait_for_log("its job is for the height 1000000000000, and kawpow is mined up to 15359999")
    miner.wait_for_log(f"its job has the seed {HASH}, which is unknown to etchash")
    assert light_caches(miner) == []


def test_etchashs_dialect_is_found_by_trying_and_then_kept(start_pool, mine):
    pool = start_pool("eth_proxy", height=30000)
    miner = mine(pool.url, "-a", "etchash", "-u", "0xabc.rig7", binary=RELEASE)
    pool.wait_for_shares()
    assert miner.incidents() == []
    pool.hang_up()
    wait_for(lambda: pool.connections == 3)
    pool.wait_for_shares()
    assert [request["method"] for request in pool.requests] == ["mining.subscribe", *["eth_submitLogin"] * 2]
    assert (pool.requests[1]["params"][0], pool.requests[1]["worker"]) == ("0xabc", "rig7")
    pool.check_share(pool.shares[-1])


def test_a_pool_that_refuses_both_dialects_is_quoted_twice(start_pool, mine):
    miner = mine(start_pool("eth_proxy", accept_login=False).url, "-a", "etchash")
    miner.wait_for_log(
        'as ethereum_stratum, it gave no usable subscription: "Method not found"; as eth_proxy, it refused'
    )


def test_a_named_dialect_is_the_only_one_tried(start_pool, mine):
    pool = start_pool("ethereum_stratum")
    mine(pool.url, "-a", "etchash", keys='dialect = " Eth-Proxy "')
    wait_for(lambda: len(pool.requests) >= 2)
    assert {request["method"] for request in pool.requests} == {"eth_submitLogin"}
