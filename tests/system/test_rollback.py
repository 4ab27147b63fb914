"""The real 0.1.0, built from its commit, on what this version has stored, and back again."""

import contextlib

import pytest

from harness.miner import RELEASE, ROOT, run, wait_for
from harness.nvml import Nvml
from harness.pool import Pool
from harness.ports import fetch, free_port
from harness.record import incidents_of
from harness.released import LATER_KEYS
from harness.rig import Rig, pool_section, public_copies

COMMIT = "8a8e911"


@pytest.fixture
def first_release(tmp_path):
    if run("git", "-C", ROOT, "archive", "-o", tmp_path / "source.tar", COMMIT).returncode != 0:
        pytest.skip(f"this checkout lacks the commit {COMMIT}")
    run("tar", "-xf", "source.tar", cwd=tmp_path, check=True)
    run(
        "make",
        "-C",
        tmp_path,
        "-j2",
        "NVCC=",
        "JOIN=1",
        "CXXFLAGS=-O0",
        "BUILD=build",
        check=True,
        timeout=3000,
    )
    return tmp_path / "build/adit"


def test_a_rollback_and_another_update_lose_nothing(first_release):
    with contextlib.ExitStack() as stack:
        nvml, pool, port = stack.enter_context(Nvml()), stack.enter_context(Pool()), free_port()
        rig = stack.enter_context(Rig(nvml, stack.enter_context(public_copies(RELEASE, first_release))))
        nvml.set(0, memory_temp_c=101)
        miner = rig.start(
            pool_section(pool.url).replace("wallet", "new wallet") + LATER_KEYS.format(port=port),
            binary=RELEASE,
        )
        wait_for(lambda: incidents_of(miner, "hot"))
        nvml.set(0, memory_temp_c=60)
        miner.wait_until_mining(0)
        wait_for(lambda: fetch(port, "/history").json()["series"])
        (heat,) = miner.incidents()
        miner.stop()

        old = rig.start(None, binary=first_release)
        old.wait_until_mining(0)
        assert (old.status()["version"], old.status()["pools"][0]["user"]) == ("0.1.0", "new wallet")
        assert [each["kind"] for each in old.incidents()] == ["hot", "stop", "config"]
        wait_for(lambda: nvml.settings(0) == {"power_limit_w": 150})
        old.config.write_text(pool_section(pool.url) + f"[api]\nlisten = {port}")
        assert old.command("reload").returncode == 0
        assert fetch(port, "/history").json()["series"]
        old.stop()

        miner = rig.start("broken", binary=RELEASE)
        assert miner.status()["pools"][0]["user"] == "wallet"
        assert miner.incidents()[0] == heat and heat["duration_s"] > 0
        assert not list(rig.state.glob("*.damaged"))
