#pragma once

#include "algo/dag/reference/shape.hpp"

namespace adit::algo::dag {

using Item = std::array<uint32_t, row_bytes / 4>;

constexpr uint32_t fnv(uint32_t a, uint32_t b) {
    return a * 0x01000193 ^ b;
}

template <size_t count>
std::array<uint32_t, count> words_of(ByteView bytes) {
    std::array<uint32_t, count> words{};
    for (size_t i = 0; i < count; ++i) words[i] = load_le<uint32_t>(&bytes[4 * i]);
    return words;
}

template <size_t count>
std::array<uint8_t, 4 * count> bytes_of(const std::array<uint32_t, count>& words) {
    std::array<uint8_t, 4 * count> bytes{};
    for (size_t i = 0; i < count; ++i) store_le(&bytes[4 * i], words[i]);
    return bytes;
}

/// It takes seconds.
Bytes make_light_cache(const Hash256& seed, uint32_t rows);

/// Makes each item from the light cache when it is asked for. The cache has to outlive it.
class Dataset {
public:
    Dataset(ByteView light_cache, uint32_t pages, uint32_t parents);

    uint32_t pages() const { return pages_; }

    Item item(uint32_t number) const;

    /// Neighbouring items are made side by side, so that their waits for memory overlap.
    std::vector<uint32_t> words_of_items(uint32_t first, uint32_t count) const;

    /// The first 16 KiB, which KawPow reads far more often than the rest.
    const std::array<uint32_t, 4096>& first_words() const { return first_words_; }

private:
    ByteView light_cache_;
    uint32_t pages_;
    uint32_t parents_;
    std::array<uint32_t, 4096> first_words_{};
};

}  // namespace adit::algo::dag
