"""Equihash from pool to share, with the plain solver."""

import json

import pytest

from harness.equihash import EquihashPool, is_solution
from harness.miner import RELEASE, SANITIZED, run, wait_for
from harness.ports import free_port
from harness.rig import pool_section
from harness.vectors import records

CPU = ("--backend", "cpu")
HEADER = bytes(range(1, 141))
SMALL = ("-a", "equihash_48_5")
PUZZLE = (*SMALL, "--pers", "ZcashPoW", HEADER.hex())


def adit(*arguments, status=0):
    result = run(SANITIZED, *arguments)
    assert result.returncode == status, result.stderr
    return result


@pytest.fixture
def start_pool(stack):
    return lambda **settings: stack.enter_context(EquihashPool(**{"port": free_port(), **settings}))


def test_solve_verify_and_hash_agree():
    solutions = adit("solve", *PUZZLE, *CPU).stdout.split()
    assert solutions
    for solution in solutions:
        assert is_solution(48, 5, "ZcashPoW", HEADER, bytes.fromhex(solution))
        assert adit("verify", *PUZZLE, f" {solution.upper()}\r").stdout == "valid\n"
    assert adit("verify", *PUZZLE, "24" + solution, status=1).stdout.startswith(
        "length: a solution has 36 bytes"
    )
    assert (
        "nonzero: " in adit("verify", *SMALL, "--pers", "zcashpow", HEADER.hex(), solution, status=1).stdout
    )
    assert not is_solution(48, 5, "zcashpow", HEADER, bytes.fromhex(solution))


@pytest.mark.parametrize(("algorithm", "count"), [("equihash_48_5", 8), ("equihash_96_5", 2)])
def test_solve_prints_the_complete_set(algorithm, count):
    for record in records(algorithm, "solve")[:count]:
        result = run(
            RELEASE,
            "solve",
            "-a",
            algorithm,
            "--pers",
            record["personalization"],
            record["input"],
            *CPU,
            check=True,
        )
        assert sorted(result.stdout.split()) == sorted(entry["solution"] for entry in record["solutions"])


def test_hash_of_a_real_block_with_and_without_the_length_prefix():
    record = records("equihash_200_9", "real")[0]
    for prefix in ["", "fd4005"]:
        assert (
            adit("hash", "-a", "Equihash", record["input"] + prefix + record["solution"]).stdout.strip()
            == record["hash"]
        )


def test_200_9_is_verified_as_zcashs_by_default():
    record = next(r for r in records("equihash_200_9", "real") if r["personalization"] == "ZcashPoW")
    puzzle = ("-a", "equihash_200_9", record["input"], record["solution"])
    assert adit("verify", *puzzle).stdout == "valid\n"
    assert "nonzero: " in adit("verify", *puzzle, "--pers", "BgoldPoW", status=1).stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["solve", *SMALL, HEADER.hex()], "--pers: give the coin's personalization"),
        (["solve", *SMALL, "--pers", "Zcash", HEADER.hex()], "8 ASCII characters"),
        (["solve", *SMALL, "--pers", "ZcashPoW", "00"], "has 140 bytes, and this one has 1"),
        (["solve", "-a", "quark", "--pers", "ZcashPoW", "00"], "quark has no solutions"),
        (["verify", *PUZZLE, "xyz"], "the solution is not hex"),
        (["hash", *SMALL, HEADER.hex()], "and then its solution of 36"),
        (["scan", *SMALL, HEADER.hex(), "--target", "ff" * 32, "--count", 1], "see 'adit solve'"),
        (
            [*SMALL, "-o", "stratum+tcp://127.0.0.1:1", "-u", "me", "--pers", "Bgold"],
            "--pers: must be auto, or",
        ),
        ([*SMALL, "-o", "http://127.0.0.1:1", "-u", "me"], "equihash_48_5 only at stratum pools"),
    ],
)
def test_bad_usage(arguments, complaint):
    assert complaint in adit(*arguments, status=2).stderr


@pytest.mark.parametrize("command", ["bench", "selftest", "demo"])
def test_a_large_set_needs_a_card(command):
    assert "equihash_144_5 needs a card" in adit(command, "-a", "zhash", *CPU, status=1).stderr


def test_the_offline_tools_speak_solutions():
    (row,) = json.loads(adit("bench", *SMALL, *CPU, "--seconds", 0.3, "--json").stdout)
    assert (row["unit"], row["wrong"], row["dropped"]) == ("Sol/s", 0, 0)
    assert row["rate"] > 0 and 0 < row["solutions"] < 2 * row["nonces"]
    assert row["nonce_rate"] > row["rate"] / 4
    assert adit("selftest", *SMALL, *CPU).stdout.endswith(": ok\n")
    demo = adit("demo", *SMALL, *CPU, "--shares-limit", 3).stdout
    assert "Sol/s: " in demo and demo.endswith(" accepted, 0 rejected, 0 wrong\n")


def test_the_personalization_changes_from_job_to_job(start_pool, mine):
    pool = start_pool(extranonce1="363bd5")
    miner = mine(pool.url, *SMALL, "-d", "0,1")
    pool.wait_for_shares(10)
    pool.personalization = "BitcoinZ"
    pool.wait_for_shares(10, pool.notify(clean=True, work=1))
    status = miner.status()
    assert {entry["unit"] for entry in [status, *status["pools"], *status["devices"]]} == {"Sol/s"}
    assert (pool.connections, status["rejected"], [card["restarts"] for card in status["devices"]]) == (
        1,
        0,
        [0, 0],
    )
    assert "H/s" not in miner.command("status").stdout


def test_96_5_with_the_configs_personalization(start_pool, mine):
    pool = start_pool(n=96, solutions_per_share=1, announce=[])
    mine(pool.url, "-a", "96_5", keys='personalization = " BgoldPoW "', binary=RELEASE)
    pool.wait_for_shares(3)


def test_a_prefix_of_31_bytes_leaves_256_nonces(start_pool, mine):
    pool = start_pool(extranonce1="ab" * 31)
    miner = mine(pool.url, *SMALL, "-d", "0,1", binary=RELEASE)
    miner.wait_for_log("no nonces left")
    wait_for(lambda: miner.status()["state"] == "idle")
    assert 130 < sum(card["hashes"] for card in miner.status()["devices"]) < 260
    assert pool.shares


def test_a_pool_without_a_personalization_is_named_and_left(start_pool, rig):
    silent, spare = start_pool(announce=[None, None]), start_pool()
    sections = pool_section(silent.url, "silent", "48_5") + pool_section(spare.url, "spare", "48_5")
    miner = rig.start(rig.config(sections))
    spare.wait_for_shares()
    assert "pool silent: its job names no personalization" in miner.log


def test_200_9_needs_no_personalization_from_the_pool_or_the_config(start_pool, tmp_path):
    """The job gets as far as the CPU, which cannot solve it and so ends the run."""
    config = tmp_path / "adit.toml"
    config.write_text(pool_section(start_pool(n=200, k=9, announce=[]).url, algo="200_9"))
    log = run(SANITIZED, "-c", config, "--socket", tmp_path / "socket", *CPU, timeout=30).stderr
    assert "mining equihash_200_9" in log and "equihash_200_9 needs a card" in log
    assert "names no personalization" not in log


def test_a_card_that_cannot_mine_one_pool_takes_the_next_and_the_others_mine_on(start_pool, rig):
    own, large, spare = start_pool(), start_pool(n=144), start_pool()
    sections = (
        pool_section(own.url, "own", "48_5")
        + pool_section(large.url, "large", "144_5")
        + pool_section(spare.url, "spare", "48_5")
        + '[[gpu]]\nmatch = "all"\npools = ["own"]\n'
        + f'[[gpu]]\nmatch = "{rig.nvml.pci[1]}"\npools = ["large", "spare"]\n'
    )
    miner = rig.start(rig.config(sections, "restarts = 1"), "-d", "0,1")
    spare.wait_for_shares()
    assert (
        "needs a card; the CPU solves only" in miner.log
        and "leaving that pool to the other cards" in miner.log
    )
    assert [card["restarts"] for card in miner.wait_until_mining(0, 1)] == [0, 1]

    assert miner.command("reload").returncode == 0
    assert miner.wait_until_mining(1)[0]["restarts"] == 1
    miner.command("resume")
    wait_for(lambda: miner.card(1)["restarts"] == 2)
    miner.wait_until_mining(1)


def test_a_card_that_cannot_mine_the_spare_waits_for_the_first_pool(start_pool, rig):
    first, large = start_pool(), start_pool(n=144)
    miner = rig.start(
        rig.config(pool_section(first.url, "a", "48_5") + pool_section(large.url, "b", "144_5"))
    )
    miner.wait_until_mining(0)
    first.close()
    miner.wait_for_log("leaving that pool to the other cards")
    start_pool(port=first.port).wait_for_shares()


def test_a_card_that_can_mine_none_of_its_pools_ends_the_run(start_pool, rig):
    pools = [start_pool(n=144), start_pool(n=200, k=9)]
    config = pool_section(pools[0].url, "a", "144_5") + pool_section(pools[1].url, "b", "200_9")
    (rig.folder / "none.toml").write_text(config)
    result = run(SANITIZED, "-c", rig.folder / "none.toml", "--socket", rig.folder / "socket", *CPU)
    assert result.returncode == 1 and "equihash_200_9 needs a card" in result.stderr
