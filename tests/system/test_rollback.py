"""The real 0.1.0, built from its commit, on what this version has stored, and back again."""

import contextlib
import json

import pytest

from harness.login_pools import QuantusPool
from harness.miner import RELEASE, ROOT, run, wait_for
from harness.nvml import Nvml
from harness.pool import Pool
from harness.ports import fetch, free_port
from harness.record import incidents_of
from harness.released import LATER_KEYS
from harness.rig import Rig, pool_section, public_copies
from harness.tuning import start_modelled

COMMIT = "8a8e911"


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("first-release")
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


def test_after_quantus_was_mined_and_tuned_it_mines_at_the_backup_pool(first_release):
    with contextlib.ExitStack() as stack:
        nvml, best, spare = map(stack.enter_context, (Nvml(), QuantusPool(), Pool()))
        rig = stack.enter_context(Rig(nvml, stack.enter_context(public_copies(RELEASE, first_release))))
        config = pool_section(best.url, "best", "quantus") + pool_section(spare.url)
        miner = start_modelled(rig, config, 1, binary=RELEASE)
        entries = miner.command("tune", "--power-limit", 150, "--seconds", 1, check=True).stdout
        miner.stop()

        old = rig.start(None, binary=first_release)
        spare.wait_for_shares()
        assert 'algo = "sha256d"' in old.command("tune", "--status").stdout
        old.stop()

        after = rig.start(None, binary=RELEASE).command("tune", "--status").stdout
        assert 'algo = "quantus"' in after and sorted(after.splitlines()) == sorted(entries.splitlines())
        assert not list(rig.state.glob("*.damaged"))


def test_it_reads_the_copy_of_a_config_with_coins_prices_alerts_and_lists(first_release):
    with contextlib.ExitStack() as stack:
        nvml, pool = stack.enter_context(Nvml(cards=3)), stack.enter_context(Pool())
        rig = stack.enter_context(Rig(nvml, stack.enter_context(public_copies(RELEASE, first_release))))
        closed = f"127.0.0.1:{free_port()}"
        pools = [
            f'url = "{pool.url}"\ncoin = "BTC"',
            f'url = "ethproxy+tcp://{closed}"\ncoin = "ETHW"',
            f'url = "stratum2+ssl://{closed}"\nalgo = "daggerhashimoto"',
            f'url = "stratum+tcp://{closed}"\ncoin = "BTG"',
            f'url = "stratum+tcp://{closed}"\ncoin = "QTC"',
        ]
        config = "".join(
            f'[[pool]]\nname = "p{n}"\nuser = "wallet"\n{keys}\n' for n, keys in enumerate(pools)
        )
        config += f"""
            [rig]
            devices = [0, 1, 2]
            [[gpu]]
            fan_min_percent = 50
            [[gpu]]
            match = [0, 2]
            power_limit_w = 150
            fan_percent = 35
            [[gpu]]
            match = [1]
            fan_max_percent = 80
            [power]
            price_per_kwh = 0.1
            [[schedule]]
            price_per_kwh = 0.2
            [profit]
            source = "coins.json"
            [alerts]
            webhook = ["http://{closed}/a", "http://{closed}/b"]
            ntfy = "http://{closed}/rig"
        """
        miner = rig.start(config, binary=RELEASE)
        miner.wait_until_mining(0)
        miner.stop()

        read = json.loads(
            run(first_release, "check", rig.state / "last-good.toml", "--json", check=True).stdout
        )
        assert [
            (each["algo"], each.get("dialect") or each.get("personalization")) for each in read["pool"]
        ] == [
            ("sha256d", None),
            ("ethash", "eth_proxy"),
            ("ethash", "ethereum_stratum"),
            ("equihash_144_5", "BgoldPoW"),
        ]
        old = rig.start(None, binary=first_release)
        old.wait_until_mining(0, 1, 2)
        listed = {"power_limit_w": 150, "fan_percent": 50}
        wait_for(lambda: [nvml.settings(card) for card in range(3)] == [listed, {}, listed])


def test_it_reads_the_copy_of_each_name_of_an_algorithm(first_release):
    known = []
    for algorithm in json.loads(run(RELEASE, "algorithms", "--json").stdout):
        known += [algorithm["name"], *algorithm["aliases"]]
    with contextlib.ExitStack() as stack:
        nvml, pool = stack.enter_context(Nvml()), stack.enter_context(Pool())
        rig = stack.enter_context(Rig(nvml, stack.enter_context(public_copies(RELEASE))))
        entries = "".join(f'[[gpu]]\nalgo = "{name}"\n' for name in known)
        miner = rig.start(pool_section(pool.url) + entries, binary=RELEASE)
        miner.wait_until_mining(0)
        miner.stop()
        read = json.loads(
            run(first_release, "check", rig.state / "last-good.toml", "--json", check=True).stdout
        )
        assert {"kawpow", "ethash", "equihash_200_9"} <= {entry["algo"] for entry in read["gpu"]}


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
