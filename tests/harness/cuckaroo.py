"""A verifier of Tari's Cuckaroo, for the test pools."""

import hashlib
import struct
from collections import defaultdict

WORD = 2**64 - 1


def blake2b(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=32).digest()


def turned(word: int, bits: int) -> int:
    return (word << bits | word >> 64 - bits) & WORD


def edge_hash(keys: tuple[int, ...], edge: int) -> int:
    a, b, c, d = keys
    hashes = []
    for number in range(edge & ~63, (edge | 63) + 1):
        d ^= number
        for step in range(6):
            if step == 2:
                a, c = a ^ number, c ^ 0xFF
            a, c = a + b & WORD, c + d & WORD
            b, d = turned(b, 13) ^ a, turned(d, 16) ^ c
            a, c = turned(a, 32) + d & WORD, c + b & WORD
            b, d, c = turned(b, 17) ^ c, turned(d, 21) ^ a, turned(c, 32)
        hashes.append(a ^ b ^ c ^ d)
    return hashes[63] ^ (hashes[edge % 64] if edge % 64 < 63 else 0)


def is_proof(bits: int, nonce: bytes, blob: bytes, edges: list[int]) -> bool:
    """42 edges, in which each node has two, and which hang together."""
    if len(edges) != 42 or edges != sorted(set(edges)) or edges[-1] >= 2**bits:
        return False
    keys = struct.unpack("<4Q", blake2b(nonce + blob))
    at_node = defaultdict(set)
    for edge in edges:
        both = edge_hash(keys, edge)
        at_node["u", both % 2**bits].add(edge)
        at_node["v", (both >> 32) % 2**bits].add(edge)
    reached = {edges[0]}
    for _ in edges:
        reached = reached.union(*(pair for pair in at_node.values() if pair & reached))
    return len(reached) == 42 and all(len(pair) == 2 for pair in at_node.values())


def proof_hash(bits: int, edges: list[int]) -> bytes:
    packed = sum(edge << bits * place for place, edge in enumerate(edges))
    return blake2b(packed.to_bytes((42 * bits + 7) // 8, "little"))
