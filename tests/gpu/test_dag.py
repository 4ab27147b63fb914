"""KawPow and Etchash on a real card."""

import pytest

from harness.algorithms import DAG
from harness.dag_pools import DagPool
from harness.gpu_tests import check_kernels
from harness.miner import RELEASE, Miner
from harness.vectors import check_dag_scan, records


def test_kernels_and_programs():
    check_kernels("Dag*")


@pytest.mark.parametrize("tool", ["memcheck", "initcheck", "racecheck", "synccheck"])
def test_kernels_under_compute_sanitizer(tool):
    check_kernels("DagKernels*", sanitizer_tool=tool)


@pytest.mark.parametrize("algorithm", DAG)
def test_scan_reproduces_the_vectors(algorithm):
    for scan in records(algorithm, "scan"):
        check_dag_scan(algorithm, scan, "--backend", "cuda", "--shared-kb", 48)


@pytest.mark.parametrize(
    ("dialect", "heights"),
    [("kawpow", [7496, 7497, 7500, 7499, 7490]), ("eth_proxy", [0, 30000, 0])],
)
def test_mining_follows_the_height_both_ways(dialect, heights):
    with (
        DagPool(dialect, hashes_per_share=2e7, height=heights[0]) as pool,
        Miner(RELEASE, "-a", pool.algorithm, "-o", pool.url, "-u", "me", "-d", 0) as miner,
    ):
        pool.wait_for_shares(1)
        for height in heights[1:]:
            pool.wait_for_shares(2, pool.move_to(height))
        card = miner.card()
        assert (card["wrong"], card["restarts"]) == (0, 0)
    pool.check_share(pool.shares[-1])
