"""Quantus and Cuckaroo29 on a real card."""

import json
import math

import pytest

from harness import quantus
from harness.gpu_tests import check_kernels
from harness.login_pools import QuantusPool, TariPool
from harness.miner import RELEASE, Miner, run
from harness.vectors import records

CUDA = ("--backend", "cuda")


def test_quantus_slips_less_than_once_in_a_million():
    check_kernels("QuantusSlips*")


def test_quantus_scan_finds_each_known_answer_just_below_its_target():
    for record in records("quantus", "hash"):
        target = f"{int(record['hash'], 16) + 1:0128x}"
        flags = ["--nonce", record["nonce"], "--count", 1, "--target", target, *CUDA]
        assert run(RELEASE, "scan", "-a", "quantus", record["input"], *flags).stdout.split() == [
            record["nonce"]
        ]


def test_quantus_scan_agrees_with_the_cpu():
    flags = ["00" * 32, "--start", 2**32 - 100_000, "--count", 200_000, "--target", "001" + "f" * 125]
    on_card, on_cpu = (
        run(RELEASE, "scan", "-a", "quantus", *flags, "--backend", backend, check=True).stdout.split()
        for backend in ("cuda", "cpu")
    )
    assert on_card == on_cpu and len(on_card) > 50
    assert quantus.pow_hash(bytes(32), bytes.fromhex(on_card[-1])).hex() < "002"


def test_a_card_times_its_quantus_kernels_at_its_first_start_alone(tmp_path):
    timed = []
    for _ in range(2):
        with (
            QuantusPool(difficulty=50_000_000) as pool,
            Miner(RELEASE, "-a", "quantus", "-o", pool.url, "-u", "me", "-d", 0, folder=tmp_path) as miner,
        ):
            pool.wait_for_shares(10)
            assert miner.status()["wrong"] == 0
            timed.append("quantus uses its" in miner.log)
    if not any(timed):
        pytest.skip("this card has one variant")
    assert timed == [True, False]


def test_cuckaroo_solver_in_every_geometry():
    check_kernels("Cuckaroo.*:CuckarooInSmall*")


def test_cuckaroo_solve_prints_the_real_proof():
    (record,) = records("cuckaroo29", "real")
    result = run(RELEASE, "solve", "-a", "cuckaroo29", "--nonce", record["nonce"], record["input"], *CUDA)
    assert result.stdout == ",".join(map(str, record["edges"])) + "\n"


def test_cuckaroo_yield_at_the_test_size():
    check_kernels("CuckarooYield*", "--gtest_also_run_disabled_tests")


def test_cuckaroo_yield_at_full_size():
    result = run(RELEASE, "bench", "-a", "cuckaroo29", "-d", 0, "--seconds", 60, "--json", check=True)
    (row,) = json.loads(result.stdout)
    assert (row["wrong"], row["dropped"]) == (0, 0)
    assert abs(row["verified"] - row["nonces"] / 42) < 4 * math.sqrt(row["nonces"] / 42)


def test_a_pool_accepts_every_cuckaroo_share():
    with TariPool(bits=29) as pool, Miner(RELEASE, "-a", "c29", "-o", pool.url, "-u", "me") as miner:
        pool.wait_for_shares(1)
        pool.wait_for_shares(1, pool.notify(work=1))
        assert miner.status()["wrong"] == 0


@pytest.mark.parametrize(
    ("tool", "tests"),
    [
        ("memcheck", "CuckarooInSmall*:Cuckaroo.*WholeCard"),
        ("initcheck", "CuckarooInSmall*"),
        ("racecheck", "CuckarooInSmall*"),
        ("synccheck", "CuckarooInSmall*:Cuckaroo.*WholeCard"),
    ],
)
def test_cuckaroo_under_compute_sanitizer(tool, tests):
    check_kernels(tests, sanitizer_tool=tool)
