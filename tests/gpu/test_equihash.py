"""The Equihash solver on a real card."""

import pytest

from harness.algorithms import EQUIHASH
from harness.equihash import EquihashPool
from harness.gpu_tests import check_kernels
from harness.miner import RELEASE, Miner, run
from harness.vectors import records


@pytest.mark.parametrize("algorithm", EQUIHASH)
def test_solve_prints_listed_solutions(algorithm):
    record = max(records(algorithm, "solve"), key=lambda record: len(record["solutions"]))
    flags = ["--pers", record["personalization"], "--backend", "cuda"]
    found = run(RELEASE, "solve", "-a", algorithm, record["input"], *flags, check=True).stdout.split()
    assert found and set(found) <= {entry["solution"] for entry in record["solutions"]}


@pytest.mark.parametrize(("n", "k"), [(144, 5), (192, 7), (200, 9)])
def test_a_pool_accepts_every_share_under_two_personalizations(n, k):
    with EquihashPool(n, k) as pool, Miner(RELEASE, "-a", f"{n}_{k}", "-o", pool.url, "-u", "me") as miner:
        pool.wait_for_shares(10)
        pool.personalization = "BitcoinZ"
        pool.wait_for_shares(10, pool.notify(clean=True, work=1))
        assert miner.status()["wrong"] == 0


def test_solver_in_every_geometry():
    check_kernels("*Equihash*")


def test_yield_over_many_nonces():
    check_kernels("*EquihashYield*", "--gtest_also_run_disabled_tests")


@pytest.mark.parametrize(
    ("tool", "tests"),
    [
        ("memcheck", "EquihashInSmall*:*SolvesANonceOfEachSet*"),
        ("initcheck", "EquihashInSmall*"),
        ("racecheck", "EquihashInSmall*"),
        ("synccheck", "EquihashInSmall*:*SolvesANonceOfEachSet*"),
    ],
)
def test_solver_under_compute_sanitizer(tool, tests):
    check_kernels(tests, sanitizer_tool=tool)
