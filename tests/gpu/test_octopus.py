"""Octopus on a real card, which needs 10 GB of memory for today's dataset."""

import re
from concurrent.futures import ThreadPoolExecutor

from harness.conflux_pool import TODAY, ConfluxPool
from harness.gpu_tests import check_kernels
from harness.miner import RELEASE, Miner
from harness.octopus import FIRST_STAGE_BLOCK, scan
from harness.vectors import records

CUDA = ("--backend", "cuda", "-d", 0)


def test_kernels():
    check_kernels("Octopus*")


def test_kernels_under_compute_sanitizer():
    def check(tool):
        check_kernels("OctopusKernels*", sanitizer_tool=tool)

    with ThreadPoolExecutor() as threads:
        list(threads.map(check, ["memcheck", "initcheck", "racecheck", "synccheck"]))


def test_scan_finds_each_known_answer(card):
    """Each scan builds a light cache and a dataset, so as many run at once as fit on the card."""

    def check(record):
        digest, nonce = int(record["hash"], 16), int(record["nonce"])
        reach = 1000 if digest < 2**230 else 0
        assert scan(record, digest + 1, nonce - reach, 2 * reach + 1, *CUDA) == [nonce]

    with ThreadPoolExecutor(max(1, int(re.search(r"(\d+) MiB", card)[1]) // 11_000)) as threads:
        list(threads.map(check, records("octopus", "hash") + records("octopus", "real")))


def test_a_scan_of_todays_dataset_equals_the_references():
    """It starts in the middle of a group, and carries into the upper half of the nonce."""
    search = ({**FIRST_STAGE_BLOCK, "height": TODAY}, 2**252, 2**32 - 301, 700)
    with ThreadPoolExecutor() as threads:
        expected = threads.submit(scan, *search, "--backend", "cpu")
        assert scan(*search, *CUDA) == expected.result()
    assert len(expected.result()) > 20


def test_mining_follows_jobs_at_todays_height():
    with (
        ConfluxPool(hashes_per_share=1e7, height=TODAY) as pool,
        Miner(RELEASE, "-a", "octopus", "-o", pool.url, "-u", "me", "-d", 0) as miner,
    ):
        pool.wait_for_shares(1)
        for work in range(1, 6):
            pool.wait_for_shares(2, pool.notify(work=work))
        card = miner.card()
        assert (card["wrong"], card["restarts"]) == (0, 0)
    pool.check_share(pool.shares[-1])
