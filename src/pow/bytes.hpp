#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace adit::pow {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;
using Hash256 = std::array<uint8_t, 32>;
using Hash512 = std::array<uint8_t, 64>;

std::string to_hex(ByteView bytes);

/// Either letter case. Nothing for an odd length or a character that is no hex digit.
std::optional<Bytes> from_hex(std::string_view hex);

inline std::string_view without_0x(std::string_view hex) {
    return hex.substr(hex.starts_with("0x") || hex.starts_with("0X") ? 2 : 0);
}

/// As `from_hex`, for exactly 32 bytes.
std::optional<Hash256> hash_from_hex(std::string_view hex);

template <class Word>
constexpr Word load_le(const uint8_t* bytes) {
    Word word = 0;
    for (size_t i = 0; i < sizeof(Word); ++i) word |= Word{bytes[i]} << (8 * i);
    return word;
}

template <class Word>
constexpr Word load_be(const uint8_t* bytes) {
    Word word = 0;
    for (size_t i = 0; i < sizeof(Word); ++i) word = word << 8 | bytes[i];
    return word;
}

template <class Word>
constexpr void store_le(uint8_t* bytes, Word word) {
    for (size_t i = 0; i < sizeof(Word); ++i) bytes[i] = static_cast<uint8_t>(word >> (8 * i));
}

template <class Word>
constexpr void store_be(uint8_t* bytes, Word word) {
    store_le(bytes, word);
    std::reverse(bytes, bytes + sizeof(Word));
}

inline void append(Bytes& bytes, ByteView more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

template <class Random>
void fill_randomly(std::span<uint8_t> bytes, Random& random) {
    std::ranges::generate(bytes, [&] { return static_cast<uint8_t>(random()); });
}

/// Big-endian, and of just the word's size.
template <class Word>
std::optional<Word> word_from_hex(std::string_view hex) {
    const auto bytes = from_hex(hex);
    if (!bytes || bytes->size() != sizeof(Word)) return std::nullopt;
    return load_be<Word>(bytes->data());
}

inline Hash256 reversed(Hash256 bytes) {
    std::ranges::reverse(bytes);
    return bytes;
}

/// Stratum and getwork reverse the bytes of each 4-byte word.
template <class Container>
Container with_words_reversed(Container bytes) {
    for (size_t i = 0; i + 4 <= bytes.size(); i += 4) store_le(&bytes[i], load_be<uint32_t>(&bytes[i]));
    return bytes;
}

}  // namespace adit::pow
