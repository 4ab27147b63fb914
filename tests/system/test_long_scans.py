"""The whole scan vectors on the CPU backend, which takes minutes."""

import pytest

from harness.algorithms import DAG, HEADER_HASHES
from harness.miner import BUILD, run
from harness.vectors import check_dag_scan, check_scan_vectors, records


@pytest.mark.parametrize("algorithm", HEADER_HASHES)
def test_scan_reproduces_the_vectors(algorithm):
    check_scan_vectors(algorithm, "--backend", "cpu", "-d", "0,1")


@pytest.mark.parametrize("algorithm", DAG)
def test_scan_reproduces_the_vectors_with_a_dataset(algorithm):
    for scan in records(algorithm, "scan"):
        check_dag_scan(algorithm, scan, "--backend", "cpu", "-d", "0,1")


def test_the_references_reproduce_the_vectors_of_every_epoch():
    result = run(
        BUILD / "emulated-tests",
        "--gtest_also_run_disabled_tests",
        "--gtest_filter=*AllEpochs*",
        timeout=1800,
    )
    if "[  SKIPPED ]" in result.stdout:
        pytest.skip("there are no vectors")
    assert "[  PASSED  ] 1 " in result.stdout, result.stdout
