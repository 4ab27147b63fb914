"""The algorithms of the binary under test, as `adit algorithms --json` lists them."""

import json
from typing import Any

from harness.miner import RELEASE, run

ROWS = {row["name"]: row for row in json.loads(run(RELEASE, "algorithms", "--json", check=True).stdout)}


def with_own_kernel(**wanted: Any) -> list[str]:
    """Without those that differ from another only in their conventions, and without the test sizes."""
    wanted = {"test_size": False, **wanted}
    return [name for name, row in ROWS.items() if row["kernel"] == name and wanted.items() <= row.items()]


def on_backend(backend: str, names: list[str]) -> list[str]:
    """A name that the build does not know stays, to be refused by it."""
    return [name for name in names if name not in ROWS or backend in ROWS[name]["backends"]]


ON_CPU = [name for name, row in ROWS.items() if "cpu" in row["backends"]]
OF_COINS = [name for name, row in ROWS.items() if not row["test_size"]]

# What bench and selftest take without -a.
DEFAULT_ON_CARD = with_own_kernel()
DEFAULT_ON_CPU = with_own_kernel(needs_much_memory=False)

# Each of these has vectors of one form.
HEADER_HASHES = with_own_kernel(family="bitcoin")
EQUIHASH = with_own_kernel(family="equihash")
DAG = ["kawpow", "etchash"]
KAWPOW_RELATIVES = [name for name in with_own_kernel(family="kawpow") if name not in DAG]
