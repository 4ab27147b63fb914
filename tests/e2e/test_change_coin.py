"""apply --pools, rollback, and what a whole apply drops."""

import os

import pytest

from harness.miner import RELEASE, SANITIZED, run, wait_for
from harness.rig import NOBODY, pool_section
from harness.stick import as_notepad_saves

CARDS = """
# The loud one is held back.
[[gpu]]
match = [0, 1]
fan_min_percent = 60  # for the memory
[[gpu]]
match = [1, 7]
power_limit_w = 150
[rig]
devices = [0, 1]
"""


def test_an_owner_changes_coin_and_goes_back(rig, pool, start_pool, nvml, free_port):
    def change(*arguments, **options):
        return run(SANITIZED, *arguments, "-c", miner.config, "--socket", miner.socket, **options)

    def config_with(pools):
        return "# rig07\n" + pools + CARDS

    first = config_with(pool_section(pool.url))
    miner = rig.start(first)
    settings = [{"fan_percent": 60}, {"fan_percent": 60, "power_limit_w": 150}]
    wait_for(lambda: [nvml.settings(0), nvml.settings(1)] == settings)

    other = start_pool()
    result = change("apply", "--pools", "-", "--confirm", 60, input=pool_section(other.url))
    assert result.returncode == 0 and other.shares, result.stderr
    assert miner.config.read_text() == config_with(pool_section(other.url))
    assert "changed: pool\n" in result.stdout and "drops" not in result.stdout

    dead = pool_section(f"stratum+tcp://127.0.0.1:{free_port}")
    assert change("apply", "--pools", "-", "--confirm", 1, input=dead).returncode == 1
    assert change("rollback", "--confirm", 60).returncode == 0
    assert miner.config.read_text() == first

    bounded = "[rig]\ndevices = [0, 1]\n[[gpu]]\nmatch = 0\nfan_min_percent = 30\nfan_max_percent = 35\n"
    result = change("apply", "-", input=pool_section(pool.url) + bounded)
    assert [line.partition(": drops ")[2] for line in result.stdout.splitlines()[:-1]] == [
        "fan_min_percent = 60 for card 1",
        "power_limit_w = 150 for cards 1, 7",
    ]
    wait_for(lambda: [nvml.settings(0), nvml.settings(1)] == [{"fan_percent": 35}, {}])
    nvml.set(0, temp_c=86)
    wait_for(lambda: nvml.settings(0) == {"fan_percent": 100})

    miner.config.write_text("")
    assert "apply a whole config" in change("apply", "--pools", "-", input=dead).stderr


class Folder:
    """A config that no miner reads."""

    def __init__(self, path):
        self.path = path
        self.config, self.kept = path / "adit.toml", path / "adit.toml.previous"

    def adit(self, *arguments, **options):
        return run(RELEASE, *arguments, "-c", self.config, "--socket", self.path / "none", **options)

    def rolled_back(self):
        self.adit("rollback", check=True)
        return self.config.read_text()


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def version(number):
    return pool_section(f"stratum+tcp://pool.example:{number}")


def test_a_rollback_loses_nothing_and_only_a_change_counts(folder):
    folder.config.write_text(version(1))
    folder.config.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(folder.config, NOBODY, NOBODY)
    result = folder.adit("rollback")
    assert result.returncode == 1 and "nothing to roll back" in result.stderr

    folder.adit("edit", env={**os.environ, "VISUAL": "sed -i s/:1/:2/"}, check=True)
    config, kept = folder.config.stat(), folder.kept.stat()
    assert (kept.st_uid, kept.st_gid, kept.st_mode) == (config.st_uid, config.st_gid, config.st_mode)
    folder.adit("apply", "-", input=version(2), check=True)
    folder.adit("apply", "--pools", "-", input=version(2).replace(" = ", "="), check=True)
    assert folder.adit("apply", "-", input="broken").returncode == 2
    assert [folder.rolled_back(), folder.rolled_back()] == [version(1), version(2)]

    folder.config.write_text("by hand")
    assert folder.rolled_back() == version(1)
    result = folder.adit("rollback")
    assert result.returncode == 2 and f"cannot go back to {folder.kept}: " in result.stderr
    assert (folder.config.read_text(), folder.kept.read_text()) == (version(1), "by hand")
    assert sorted(folder.path.iterdir()) == [folder.config, folder.kept]


@pytest.mark.parametrize(("in_place", "restored"), [(2, 1), (3, 2)], ids=["before", "after"])
def test_a_power_cut_at_a_change_spoils_no_rollback(in_place, restored, folder):
    folder.kept.write_text(version(1))
    (folder.path / "adit.toml.replaced").write_text(version(2))
    folder.config.write_text(version(in_place))
    assert folder.rolled_back() == version(restored)


def test_pools_from_notepad_and_what_is_refused(folder):
    rest = '# cards\n[[gpu]]\npools = ["main"]\n'
    folder.config.write_bytes(old := as_notepad_saves(version(1) + rest))
    pools = folder.path / "pools.toml"
    for text, complaint in [
        ("# new\n\n" + version(2).replace("user", "usr"), f"{pools}:6: pool.usr: unknown key"),
        (
            version(2).replace("main", "rvn"),
            "adit.toml:8: gpu.pools: no pool is named 'main'; the names are rvn; give",
        ),
        ("[rig]", f"{pools}: has no pool"),
    ]:
        pools.write_text(text)
        result = folder.adit("apply", "--pools", pools)
        assert result.returncode == 2 and complaint in result.stderr, result.stderr
    assert [folder.adit("apply", *files).returncode for files in [[], [pools, "--pools", pools]]] == [2, 2]
    assert folder.config.read_bytes() == old and not folder.kept.exists()

    pools.write_bytes(as_notepad_saves(version(2) + "[[gpu]]\npower_limit_w = 300\n"))
    result = folder.adit("apply", "--pools", pools, check=True)
    assert "only its pools are taken; left out: gpu" in result.stderr
    assert folder.config.read_bytes() == as_notepad_saves(version(2) + rest)
