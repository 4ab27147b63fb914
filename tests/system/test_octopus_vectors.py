"""Octopus's vectors on the CPU. Each takes seconds, for its light cache."""

from harness.octopus import hash_of
from harness.vectors import records


def test_hash_reproduces_the_vectors():
    for record in records("octopus", "hash") + records("octopus", "real"):
        digest = hash_of(record)
        assert digest == record["hash"]
        if "quality" in record:
            assert 2**256 // (int(digest, 16) + 1) == int(record["quality"])
