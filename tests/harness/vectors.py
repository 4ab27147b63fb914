"""The full vectors, which are kept outside the project."""

import json

import pytest

from harness.miner import RELEASE, SHARED, run


def records(algorithm: str, kind: str) -> list[dict]:
    path = SHARED / "vectors" / f"{algorithm}.json"
    if not path.exists():
        pytest.skip(f"no vectors in {SHARED}")
    chosen = [record for record in json.loads(path.read_text())["records"] if record["kind"] == kind]
    assert chosen
    return chosen


def variant_records(variant: str) -> list[dict]:
    return [record for record in records("ethash-progpow-variants", "hash") if record["variant"] == variant]


def check_scan_vectors(algorithm: str, *flags: str, reach: int = 2**32) -> None:
    """Only within `reach` of the nonce whose hash is just the target."""
    for scan in records(algorithm, "scan"):
        start = max(scan["start"], scan["equal_nonce"] - reach)
        end = min(scan["start"] + scan["count"], scan["equal_nonce"] + reach)
        range_flags = ["--target", scan["target"], "--start", start, "--count", end - start]
        result = run(RELEASE, "scan", "-a", algorithm, scan["input"], *range_flags, *flags, timeout=1800)
        assert result.returncode == 0, result.stderr
        assert [int(line) for line in result.stdout.split()] == [
            nonce for nonce in scan["nonces"] if start <= nonce < end
        ]


def check_dag_scan(algorithm: str, scan: dict, *flags: object) -> None:
    start, count = int(scan["start"]), scan["count"]
    range_flags = ["--height", scan["height"], "--target", scan["target"], "--start", start, "--count", count]
    result = run(RELEASE, "scan", "-a", algorithm, scan["input"], *range_flags, *flags)
    assert result.returncode == 0, result.stderr
    assert result.stdout.split() == [nonce for nonce in scan["nonces"] if 0 <= int(nonce) - start < count]
