"""`hash` and `scan` for Quantus."""

import pytest

from harness.miner import SANITIZED, run
from harness.quantus import pow_hash
from harness.vectors import records

ZEROS = "00" * 32


def adit(command, *arguments, status=0):
    result = run(SANITIZED, command, "-a", "quantus", *arguments)
    assert result.returncode == status, result.stderr
    return result


def scan(target, *flags):
    return adit("scan", ZEROS, "--target", f"{target:0128x}", "--backend", "cpu", *flags).stdout.split()


def hash_at(nonce):
    return int.from_bytes(pow_hash(bytes(32), nonce.to_bytes(64, "big")), "big")


def test_hash_and_the_test_pools_hash_give_the_vectors():
    for record in records("quantus", "hash"):
        assert adit("hash", record["input"], "--nonce", record["nonce"]).stdout == record["hash"] + "\n"
        assert (
            pow_hash(bytes.fromhex(record["input"]), bytes.fromhex(record["nonce"])).hex() == record["hash"]
        )


@pytest.mark.parametrize("first", [0, 2**32 - 30, 2**256 - 30, 2**512 - 60])
def test_scan_carries_through_the_whole_nonce(first):
    expected = [f"{nonce:0128x}" for nonce in range(first + 5, first + 60) if hash_at(nonce) < 2**510]
    assert scan(2**510, "--nonce", f"{first:0128x}", "--start", 5, "--count", 55) == expected
    assert expected


def test_a_hash_has_to_be_below_its_target_to_the_last_bit():
    assert scan(hash_at(7), "--start", 7, "--count", 1) == []
    assert scan(hash_at(7) + 1, "--start", 7, "--count", 1) == [f"{7:0128x}"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["hash", ZEROS], "--nonce: quantus needs it"),
        (["hash", ZEROS, "--nonce", 7], "--nonce: must be 128 hex digits"),
        (["hash", ZEROS[2:], "--nonce", ZEROS * 2], "a mining hash of 32 bytes, and this has 31"),
        (["scan", ZEROS, "--target", "f" * 64, "--count", 1], "--target: must be 128 hex digits"),
        (["scan", ZEROS, "--target", "f" * 128, "--nonce", "f" * 128, "--count", 2], "past the last nonce"),
    ],
)
def test_bad_arguments(arguments, complaint):
    assert complaint in adit(*arguments, status=2).stderr
