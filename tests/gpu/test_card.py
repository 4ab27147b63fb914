"""On a real card. Everything here runs from the built binaries alone."""

import os
import re

import pytest

from harness.algorithms import DEFAULT_ON_CARD, HEADER_HASHES, OF_COINS, with_own_kernel
from harness.gpu_tests import check_kernels
from harness.miner import RELEASE, Miner, run, wait_for
from harness.node import TOO_HARD, Getwork, Node
from harness.pool import Pool, difficulty_for
from harness.vectors import check_scan_vectors

CUDA = ("--backend", "cuda")
HASH_KERNELS = with_own_kernel(solver=False, needs_much_memory=False)


@pytest.mark.parametrize("algorithm", HASH_KERNELS)
def test_kernels_at_every_launch_shape(algorithm):
    check_kernels(f"*/{algorithm}_*")


# The tools slow some kernels a hundredfold, so repeated launches and long scans on few blocks are left out.
SANITIZED_TESTS = {
    "memcheck": "*BatchSize/{0}_*:*/{0}_whole_card:*/{0}_shared_48_kb-*Vectors*:*OwnValue*:*Large*_kb",
    "initcheck": "*BatchSize/{0}_*:*Apart/{0}_*",
    "racecheck": "*Apart/{0}_whole_card:*Apart/{0}_shared_48_kb",
    "synccheck": "*BatchSize/{0}_*:*Judges/{0}_*",
}


@pytest.mark.parametrize("tool", SANITIZED_TESTS)
@pytest.mark.parametrize("algorithm", HASH_KERNELS)
def test_kernels_under_compute_sanitizer(algorithm, tool):
    check_kernels(SANITIZED_TESTS[tool].format(algorithm), sanitizer_tool=tool)


@pytest.mark.parametrize("shared_kb", ["0", "48"])
@pytest.mark.parametrize("algorithm", HEADER_HASHES)
def test_scan_reproduces_the_vectors(algorithm, shared_kb):
    check_scan_vectors(algorithm, *CUDA, "--shared-kb", shared_kb)


def test_selftest_on_a_card_named_by_its_address(card):
    result = run(RELEASE, "selftest", *CUDA, "-d", re.search(r"\w{4}:\w\w:\w\w\.0", card)[0])
    assert (result.returncode, result.stdout.count(": ok\n")) == (0, len(DEFAULT_ON_CARD)), result.stderr


@pytest.mark.parametrize("algorithm", OF_COINS)
def test_demo(algorithm):
    result = run(RELEASE, "demo", "-a", algorithm, "--shares-limit", 10)
    assert result.returncode == 0, result.stderr
    assert "GPU 0: ready" in result.stderr
    assert result.stdout.endswith(" accepted, 0 rejected, 0 wrong\n")


def test_too_little_shared_memory_is_named():
    result = run(RELEASE, "demo", "--shared-kb", 16)
    assert result.returncode == 1
    assert "needs 32 KB of shared memory" in result.stderr


def test_a_job_without_extranonce_is_spent_once_and_then_the_card_idles():
    with (
        Pool(difficulty=difficulty_for(2e7), extranonce2_size=0) as pool,
        Miner(RELEASE, "-a", "sha256d", "-o", pool.url, "-u", "me") as miner,
    ):
        status = wait_for(lambda: (now := miner.status())["accepted"] and now["state"] == "idle" and now)
        assert sum(card["hashes"] for card in status["devices"]) == 2**32
        pool.wait_for_shares(job=pool.notify(work=1))


def test_getwork_is_asked_again_when_a_header_is_spent():
    with Node() as node:
        work = Getwork(node, target=TOO_HARD)
        with Miner(
            RELEASE, "-a", "sha256d", "-o", node.url, "-u", "rig", "-p", "open sesame", "-d", 0
        ) as miner:
            hashes = wait_for(
                lambda: (done := miner.status()["devices"][0]["hashes"]) > 6 * 2**32 and done, 120
            )
            assert len(work.given) <= hashes / 2**32 + miner.status()["uptime_s"] / 2 + 5
            assert "no nonces left" not in miner.log


def test_no_card_is_named():
    result = run(RELEASE, "devices", *CUDA, env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "no NVIDIA card found" in result.stderr
