"""Quantus's hash, for the test pool."""

import re
import struct

from harness.miner import ROOT

PRIME = 2**64 - 2**32 + 1
_, *CONSTANTS = (
    int(digits, 16)
    for digits in re.findall(r"0x([0-9a-f]{16})", (ROOT / "kernels/quantus/constants.hpp").read_text())
)
DIAGONAL, PARTIAL, FULL = CONSTANTS[:12], CONSTANTS[12:34], CONSTANTS[34:]


def outer(state: list[int]) -> list[int]:
    mixed = []
    for first in (0, 4, 8):
        group = state[first : first + 4]
        mixed += [sum(group) + group[i] + 2 * group[(i + 1) % 4] for i in range(4)]
    return [lane + sum(mixed[i % 4 :: 4]) for i, lane in enumerate(mixed)]


def permute(state: list[int]) -> list[int]:
    state = outer(state)
    for row in range(8):
        for constant in PARTIAL if row == 4 else []:
            state[0] = pow(state[0] + constant, 7, PRIME)
            total = sum(state)
            state = [(total + factor * lane) % PRIME for factor, lane in zip(DIAGONAL, state, strict=True)]
        state = outer([pow(lane + FULL[12 * row + i], 7, PRIME) for i, lane in enumerate(state)])
    return [lane % PRIME for lane in state]


def pow_hash(mining_hash: bytes, nonce: bytes) -> bytes:
    state = [0] * 12
    for block in [*struct.iter_unpack("<8I", mining_hash + nonce), (1, 1)]:
        state = permute([lane + word for lane, word in zip(state, [*block, *[0] * 10], strict=False)])
    return struct.pack("<8Q", *state[:4], *permute(state)[:4])
