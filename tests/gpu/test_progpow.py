"""KawPow's relatives on a real card, through CUDA and through NVIDIA's OpenCL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.algorithms import KAWPOW_RELATIVES
from harness.miner import RELEASE, Miner, run
from harness.opencl import vendors_with
from harness.progpow_pools import TODAY, progpow_pool
from harness.vectors import variant_records


@pytest.fixture(autouse=True)
def nvidias_runtime(monkeypatch, tmp_path):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(vendors_with("libnvidia-opencl.so.1", tmp_path)))


def scan(algorithm, backend, header, height, target, start, count):
    flags = ["--height", height, "--target", target, "--start", start, "--count", count, "--backend", backend]
    return run(RELEASE, "scan", "-a", algorithm, header, *flags, check=True).stdout.split()


@pytest.mark.parametrize("backend", ["cuda", "opencl"])
@pytest.mark.parametrize("algorithm", KAWPOW_RELATIVES)
def test_scan_finds_each_known_nonce_at_its_own_hash(algorithm, backend):
    for known in variant_records(algorithm):
        found = scan(algorithm, backend, known["input"], known["height"], known["hash"], known["nonce"], 1)
        assert found == [known["nonce"]]


@pytest.mark.parametrize("algorithm", KAWPOW_RELATIVES)
def test_scans_at_todays_size_equal_the_references(algorithm):
    def scan_on(backend):
        return scan(algorithm, backend, "5a" * 32, TODAY[algorithm], "4" + "0" * 63, 2**32 - 200, 400)

    with ThreadPoolExecutor() as threads:
        reference = threads.submit(scan_on, "cpu")
        assert scan_on("cuda") == scan_on("opencl") == reference.result()
    assert len(reference.result()) > 50


@pytest.mark.parametrize(("algorithm", "heights"), [("firopow", [7, 8, 9, 8]), ("progpowz", [49, 50, 49])])
def test_mining_follows_the_programs(algorithm, heights):
    with (
        progpow_pool(algorithm, hashes_per_share=2e7, height=heights[0]) as pool,
        Miner(RELEASE, "-a", algorithm, "-o", pool.url, "-u", "me", "-d", 0) as miner,
    ):
        pool.wait_for_shares(1)
        for height in heights[1:]:
            pool.wait_for_shares(2, pool.move_to(height))
        card = miner.card()
        assert (card["wrong"], card["restarts"]) == (0, 0)
    pool.check_share(pool.shares[-1])
