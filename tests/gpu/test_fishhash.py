"""FishHash and KarlsenHashV2 on a real card. A light cache takes seconds, so the commands overlap."""

import re
from concurrent.futures import ThreadPoolExecutor

from harness.fishhash_pools import IronFishPool, KarlsenPool
from harness.gpu_tests import check_kernels
from harness.miner import RELEASE, Miner, run
from harness.vectors import records


def side_by_side(function, arguments, at_once=8):
    with ThreadPoolExecutor(at_once) as threads:
        return list(threads.map(function, arguments))


def datasets_that_fit(card):
    return max(int(re.search(r"(\d+) MiB", card)[1]) // 5600, 1)


def scan(backend, input_flags, target, start, count):
    range_flags = ["--target", target, "--start", start, "--count", count]
    result = run(
        RELEASE, "scan", *input_flags, *range_flags, "--backend", backend, "-d", 0, "--shared-kb", 48
    )
    assert result.returncode == 0, result.stderr
    return [int(nonce) for nonce in result.stdout.split()]


def test_kernels_alone_and_under_compute_sanitizer():
    tools = [None, "memcheck", "initcheck", "racecheck", "synccheck"]
    side_by_side(lambda tool: check_kernels("FishHashKernels*", sanitizer_tool=tool), tools)


def test_scans_equal_those_of_the_reference_across_the_halves_of_the_nonce(card):
    iron_fish = (["-a", "fishhash", bytes(range(180)).hex()], "3" + "f" * 63)
    karlsen = (["-a", "karlsenhashv2", "--time", 1_798_600_000_000, "5a" * 32], "f" * 62 + "3f")
    cases = [(backend, *coin) for coin in (iron_fish, karlsen) for backend in ("cuda", "cpu")]
    found = side_by_side(lambda case: scan(*case, 2**63 - 64, 128), cases, datasets_that_fit(card))
    assert found[0] == found[1] != [] and found[2] == found[3] != []


def test_a_scan_finds_each_known_answer_at_a_target_that_is_its_hash(card):
    def check(record):
        if record["variant"] == "fishhash":
            nonce, flags = int(record["input"][-16:], 16), []
        else:
            nonce, flags = int(record["nonce"]), ["--time", record["time"]]
        assert scan("cuda", ["-a", record["variant"], *flags, record["input"]], record["hash"], nonce, 1) == [
            nonce
        ]

    # One answer is for a text, and a card takes only headers.
    headers = [record for record in records("fishhash", "hash") if len(record["input"]) in (64, 360)]
    assert len(side_by_side(check, headers, datasets_that_fit(card))) >= 6


def test_a_card_mines_iron_fish_and_fails_over_to_karlsen():
    with IronFishPool(hashes_per_share=1e7) as iron_fish, KarlsenPool(1e7, extranonce1="") as karlsen:
        config = "".join(
            f'[[pool]]\nurl = "{pool.url}"\nuser = "me"\nalgo = "{pool.algorithm}"\n'
            for pool in (iron_fish, karlsen)
        )
        with Miner(RELEASE, "-d", 0, config=config) as miner:
            iron_fish.wait_for_shares(1)
            iron_fish.wait_for_shares(2, iron_fish.new_block())
            iron_fish.close()
            karlsen.wait_for_shares(1)
            karlsen.wait_for_shares(2, karlsen.new_block())
            card = miner.card()
            assert (card["wrong"], card["restarts"]) == (0, 0)
            assert miner.log.count("building the dataset of FishHash, 4.50 GiB\n") == 1
    side_by_side(lambda pool: pool.check_share(pool.shares[-1]), [iron_fish, karlsen])
