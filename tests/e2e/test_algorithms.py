"""What every algorithm must do, as far as the CPU backend can show it."""

import json
import re

import pytest

from harness.algorithms import DEFAULT_ON_CPU, ON_CPU, ROWS
from harness.miner import RELEASE, ROOT, SANITIZED, run

CPU = ("--backend", "cpu")


def adit(command, algorithm, *flags):
    binary = RELEASE if ROWS[algorithm]["needs_much_memory"] else SANITIZED
    result = run(binary, command, "-a", algorithm, *CPU, *flags)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_list_has_every_name_that_was_released_and_the_table_shows_it():
    released = [
        "quark",
        "anime",
        "bmw512",
        "sha256d",
        "heavy",
        "mjollnir",
        "lyra2re",
        "allium",
        "gostd",
        "x11",
        "scrypt",
        "hefty1",
        "gostcoin",
        "equihash_144_5",
        "equihash_192_7",
        "equihash_200_9",
        "equihash_96_5",
        "equihash_48_5",
        "kawpow",
        "etchash",
        "etchash_mordor",
        "ethash",
    ]
    assert set(released) <= ROWS.keys() and set(released[:11]) <= set(DEFAULT_ON_CPU)
    assert set(released) - set(ON_CPU) == {"equihash_144_5", "equihash_192_7", "equihash_200_9"}
    assert ROWS["etchash"]["dialects"] == ["ethereum_stratum", "eth_proxy"]
    assert (ROWS["scrypt"]["solo"], ROWS["kawpow"]["solo"]) == (True, False)
    table = run(SANITIZED, "algorithms", check=True).stdout.splitlines()
    assert [line.split()[:2] for line in table[1:]] == [[name, row["unit"]] for name, row in ROWS.items()]


def test_one_table_of_the_docs_has_every_algorithm():
    table = (ROOT / "docs/algorithms.md").read_text().split("\n\n")[2].splitlines()[2:]
    cells = {
        row[0].strip("`"): row for row in ([cell.strip() for cell in line.split("|")[1:-1]] for line in table)
    }
    assert cells.keys() == ROWS.keys()
    for name, (_, aliases, coins, memory, backends, tested) in cells.items():
        assert re.findall("`(.*?)`", aliases) == ROWS[name]["aliases"]
        assert coins and memory and tested
        # A build without nvcc lacks CUDA's.
        built = set(ROWS[name]["backends"]) - {"cpu"}
        assert set(backends.lower().split(", ")) - ({"cuda"} - set(ROWS["quark"]["backends"])) == built


@pytest.mark.parametrize("algorithm", ON_CPU)
def test_demo(algorithm):
    output = adit("demo", algorithm, "--shares-limit", 3)
    assert output.startswith(f"{algorithm} at ") and output.endswith(" accepted, 0 rejected, 0 wrong\n")


# test_commands.py runs these two for all of the others at once.
OTHERS = [name for name in ON_CPU if ROWS[name]["kernel"] == name and name not in DEFAULT_ON_CPU]


@pytest.mark.parametrize("algorithm", OTHERS)
def test_bench(algorithm):
    height = ["--height", 7] if ROWS[algorithm]["needs_height"] else []
    (row,) = json.loads(adit("bench", algorithm, *height, "--seconds", 0.2, "--json"))
    assert (row["wrong"], row["unit"]) == (0, ROWS[algorithm]["unit"])
    assert row.get("nonce_rate", row["rate"]) > 0 and row.get("height") == (7 if height else None)


@pytest.mark.parametrize("algorithm", OTHERS)
def test_selftest(algorithm):
    assert adit("selftest", algorithm).endswith(": ok\n")
