"""Known answers of Octopus, and `adit scan` for it."""

from harness.miner import RELEASE, run

# Of the main network. The top of its hash is fixed by the quality that the node published.
FIRST_STAGE_BLOCK = {
    "height": 4096,
    "input": "5025e5df40c039ec00343520f110d15ec0b38734c9f9c945880ab66a85f3c5c5",
    "nonce": "48551200520",
    "hash": "00000000087aeef867b599c8f05d1a216e6f99a452908f0ea8eb44e11b83298c",
}


def hash_of(record: dict) -> str:
    flags = ["--height", record["height"], "--nonce", record["nonce"]]
    return run(RELEASE, "hash", "-a", "octopus", *flags, record["input"], check=True).stdout.strip()


def scan(record: dict, target: int, start: int, count: int, *flags: object) -> list[int]:
    """With the record's height and header hash."""
    where = ["--height", record["height"], "--target", f"{target:064x}", "--start", start, "--count", count]
    result = run(RELEASE, "scan", "-a", "octopus", record["input"], *where, *flags)
    assert result.returncode == 0, result.stderr
    return [int(line) for line in result.stdout.split()]
