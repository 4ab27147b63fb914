"""`solve` and `verify` for Cuckaroo."""

import pytest

from harness.cuckaroo import is_proof, proof_hash
from harness.miner import SANITIZED, run
from harness.vectors import records

SMALL = ("-a", "cuckaroo19", "00" * 32)


def adit(*arguments, status=0):
    result = run(SANITIZED, *arguments)
    assert result.returncode == status, result.stderr
    return result


def test_solve_and_verify_agree():
    (proof,) = adit("solve", *SMALL, "--nonce", 16, "--backend", "cpu").stdout.split()
    edges = list(map(int, proof.split(",")))
    assert is_proof(19, (16).to_bytes(8, "big"), bytes(32), edges)
    assert adit("verify", *SMALL, "--nonce", 16, f" {proof.replace(',', ', ')}\r").stdout == "valid\n"

    assert not is_proof(19, (17).to_bytes(8, "big"), bytes(32), edges)
    assert adit("verify", *SMALL, "--nonce", 17, proof, status=1).stdout.startswith("cycle: ")
    assert adit("verify", *SMALL, "--nonce", 16, proof + "0" * 9, status=1).stdout.startswith("range: ")
    assert adit("solve", *SMALL, "--nonce", 17, "--backend", "cpu").stdout == ""


def test_verify_and_the_test_pools_take_the_real_proof():
    (record,) = records("cuckaroo29", "real")
    proof = ",".join(map(str, record["edges"]))
    assert adit("verify", "-a", "c29", record["input"], "--nonce", record["nonce"], proof).stdout == "valid\n"
    nonce = int(record["nonce"]).to_bytes(8, "big")
    assert is_proof(29, nonce, bytes.fromhex(record["input"]), record["edges"])
    assert proof_hash(29, record["edges"]).hex() == record["hash"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["solve", *SMALL], "--nonce: cuckaroo19 needs it"),
        (["solve", *SMALL, "--nonce", 2**64], "--nonce: "),
        (["solve", "-a", "cuckaroo19", "00" * 33, "--nonce", 1], "hash of 32 bytes, and this has 33"),
        (["verify", *SMALL, "--nonce", 1, "1,x"], "whole numbers with commas between them, and has 'x'"),
        (["hash", *SMALL, "--nonce", 1], "see 'adit solve' and 'adit verify'"),
    ],
)
def test_bad_arguments(arguments, complaint):
    assert complaint in adit(*arguments, status=2).stderr
