#include "algo/equihash/reference/encoding.hpp"

#include "algo/primitives.hpp"

namespace adit::algo::equihash {

Bytes pack(const Parameters& parameters, const Indices& indices) {
    Bytes solution;
    uint64_t bits = 0;
    uint32_t held = 0;
    for (const uint32_t index : indices) {
        bits = bits << parameters.index_bits() | index;
        for (held += parameters.index_bits(); held >= 8; held -= 8)
            solution.push_back(static_cast<uint8_t>(bits >> (held - 8)));
    }
    return solution;
}

Indices unpack(const Parameters& parameters, ByteView solution) {
    Indices indices;
    uint64_t bits = 0;
    uint32_t held = 0;
    for (const uint8_t byte : solution) {
        bits = bits << 8 | byte;
        held += 8;
        if (held < parameters.index_bits()) continue;
        held -= parameters.index_bits();
        indices.push_back(static_cast<uint32_t>(bits >> held) & (parameters.index_count() - 1));
    }
    return indices;
}

Bytes with_length_prefix(ByteView solution) {
    // Bitcoin's compact size. No solution reaches the form for 65,536 bytes and more.
    const auto low = static_cast<uint8_t>(solution.size());
    const auto high = static_cast<uint8_t>(solution.size() >> 8);
    Bytes bytes = solution.size() < 0xfd ? Bytes{low} : Bytes{0xfd, low, high};
    append(bytes, solution);
    return bytes;
}

Hash256 block_hash(ByteView header, ByteView solution) {
    Bytes block(header.begin(), header.end());
    append(block, with_length_prefix(solution));
    return sha256(sha256(block));
}

}  // namespace adit::algo::equihash
