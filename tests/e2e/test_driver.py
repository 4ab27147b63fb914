"""A CUDA driver that gives no card, from a stand-in for libcuda."""

import os

import pytest

from harness.miner import RELEASE, Miner, run, wait_for
from harness.record import Webhook, stored_incidents, wait_for_notice
from harness.rig import pool_section

NO_DEVICE, MISMATCH, UNKNOWN = 100, 803, 999

# The runtime finds every call through cuGetProcAddress, and gives up at cuInit.
LIBCUDA = """
#include <cstdlib>
#include <cstring>
static int fail() { return atoi(getenv("CUDA_ERROR")); }
extern "C" int cuInit(unsigned) { return fail(); }
extern "C" int cuDriverGetVersion(int* version) { *version = 13090; return 0; }
extern "C" int cuGetProcAddress_v2(const char* name, void** call, int, unsigned long long, int* status) {
    *call = !strcmp(name, "cuDriverGetVersion") ? (void*)cuDriverGetVersion
            : !strcmp(name, "cuGetProcAddress") ? (void*)cuGetProcAddress_v2 : (void*)fail;
    if (status) *status = 0;
    return 0;
}
"""


@pytest.fixture
def webhook(stack):
    return stack.enter_context(Webhook())


@pytest.fixture
def start(pool, rig, nvml, stand_in, webhook, tmp_path):
    if "no CUDA" in run(RELEASE, "--version").stdout:
        pytest.skip("this build has no CUDA backend")
    folder = stand_in(LIBCUDA, "libcuda.so.1").parent

    def start_with(error, watchdog="", sections=""):
        env = {**os.environ, **nvml.environment, "LD_LIBRARY_PATH": str(folder), "CUDA_ERROR": str(error)}
        config = rig.config(pool_section(pool.url) + webhook.section + sections, watchdog)
        return Miner(RELEASE, config=config, folder=tmp_path, env=env)

    return start_with


@pytest.mark.parametrize(
    ("error", "words"), [(UNKNOWN, "CUDA error 999"), (MISMATCH, "reboot to finish the driver update")]
)
def test_a_driver_that_fails_at_the_start_is_reported_and_recovered(error, words, start, nvml, webhook):
    with start(error, "reboot = true") as miner:
        wait_for_notice(miner, words)
        status = miner.status()
        assert (status["state"], status["devices"]) == ("failed", [])
        assert any(words in notice for notice in status["notices"])
        assert wait_for(nvml.recoveries) == [("reboot",)]
        assert webhook.kinds() == [each["kind"] for each in miner.incidents()] == ["driver", "reboot"]


def test_without_leave_to_reboot_it_waits_and_still_takes_a_config(start, nvml, webhook):
    with start(UNKNOWN) as miner:
        wait_for(lambda: miner.status()["uptime_s"] > 8)
        assert miner.command("reload").returncode == 0
        assert (nvml.recoveries(), webhook.kinds()) == ([], ["driver"])


def test_a_miner_that_has_to_end_says_why_first_but_not_at_each_restart(start, nvml, webhook, tmp_path):
    for _ in range(2):
        assert start(NO_DEVICE, "reboot = true", "[rig]\nexpected_gpus = 2\n").process.wait(30) == 1
    (failure,) = stored_incidents(tmp_path / "state")
    assert "the miner cannot go on: no NVIDIA card found" in failure["text"]
    assert (nvml.recoveries(), webhook.kinds()) == ([], ["failure"])
