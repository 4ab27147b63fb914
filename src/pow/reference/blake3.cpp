#include "pow/reference/blake3.hpp"

#include <bit>

namespace adit::pow {
namespace {

using Words = std::array<uint32_t, 16>;
using Chain = std::array<uint32_t, 8>;

constexpr size_t block_bytes = 64;
constexpr size_t chunk_bytes = 1024;
constexpr uint32_t chunk_start = 1, chunk_end = 2, parent = 4, root = 8;
constexpr Chain iv = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                      0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

void g(uint32_t& a, uint32_t& b, uint32_t& c, uint32_t& d, uint32_t x, uint32_t y) {
    a += b + x;
    d = std::rotr(d ^ a, 16);
    c += d;
    b = std::rotr(b ^ c, 12);
    a += b + y;
    d = std::rotr(d ^ a, 8);
    c += d;
    b = std::rotr(b ^ c, 7);
}

Words compress(const Chain& cv, Words m, uint64_t counter, size_t length, uint32_t flags) {
    Words v{};
    std::copy_n(iv.begin(), 4, std::ranges::copy(cv, v.begin()).out);
    v[12] = static_cast<uint32_t>(counter);
    v[13] = static_cast<uint32_t>(counter >> 32);
    v[14] = static_cast<uint32_t>(length);
    v[15] = flags;
    for (int round = 0; round < 7; ++round) {
        g(v[0], v[4], v[8], v[12], m[0], m[1]);
        g(v[1], v[5], v[9], v[13], m[2], m[3]);
        g(v[2], v[6], v[10], v[14], m[4], m[5]);
        g(v[3], v[7], v[11], v[15], m[6], m[7]);
        g(v[0], v[5], v[10], v[15], m[8], m[9]);
        g(v[1], v[6], v[11], v[12], m[10], m[11]);
        g(v[2], v[7], v[8], v[13], m[12], m[13]);
        g(v[3], v[4], v[9], v[14], m[14], m[15]);
        m = {m[2], m[6],  m[3],  m[10], m[7], m[0],  m[4],  m[13],
             m[1], m[11], m[12], m[5],  m[9], m[14], m[15], m[8]};
    }
    for (size_t i = 0; i < cv.size(); ++i) {
        v[i] ^= v[8 + i];
        v[8 + i] ^= cv[i];
    }
    return v;
}

Words block_of(ByteView bytes) {
    Hash512 filled{};
    std::ranges::copy(bytes, filled.begin());
    Words block{};
    for (size_t i = 0; i < block.size(); ++i) block[i] = load_le<uint32_t>(&filled[4 * i]);
    return block;
}

/// `last_flags` go to its last compression.
Words chunk(ByteView bytes, uint64_t number, uint32_t last_flags) {
    Chain cv = iv;
    uint32_t flags = chunk_start;
    for (; bytes.size() > block_bytes; bytes = bytes.subspan(block_bytes), flags = 0) {
        const Words output = compress(cv, block_of(bytes.first(block_bytes)), number, block_bytes, flags);
        std::copy_n(output.begin(), cv.size(), cv.begin());
    }
    return compress(cv, block_of(bytes), number, bytes.size(), flags | chunk_end | last_flags);
}

/// Its left side has the most chunks that are a power of two and leave some bytes for the right.
// NOLINTNEXTLINE(misc-no-recursion)
Words subtree(ByteView bytes, uint64_t first_chunk, uint32_t last_flags) {
    if (bytes.size() <= chunk_bytes) return chunk(bytes, first_chunk, last_flags);
    const size_t left_chunks = std::bit_floor((bytes.size() - 1) / chunk_bytes);
    Words block = subtree(bytes.first(left_chunks * chunk_bytes), first_chunk, 0);
    const Words right = subtree(bytes.subspan(left_chunks * chunk_bytes), first_chunk + left_chunks, 0);
    std::copy_n(right.begin(), iv.size(), block.begin() + iv.size());
    return compress(iv, block, 0, block_bytes, parent | last_flags);
}

}  // namespace

Hash512 blake3_512(ByteView message) {
    const Words output = subtree(message, 0, root);
    Hash512 bytes{};
    for (size_t i = 0; i < output.size(); ++i) store_le(&bytes[4 * i], output[i]);
    return bytes;
}

Hash256 blake3(ByteView message) {
    Hash256 hash{};
    std::copy_n(blake3_512(message).begin(), hash.size(), hash.begin());
    return hash;
}

}  // namespace adit::pow
