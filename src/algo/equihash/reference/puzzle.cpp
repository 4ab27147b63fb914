#include "algo/equihash/reference/puzzle.hpp"

#include <stdexcept>

namespace adit::algo::equihash {
namespace {

void require_size(const char* part, size_t size, size_t wanted) {
    if (size == wanted) return;
    throw std::invalid_argument("an Equihash " + std::string(part) + " has " + std::to_string(wanted) +
                                " bytes, not " + std::to_string(size));
}

Blake2b::Personalization with_parameters(std::string_view letters, const Parameters& parameters) {
    require_size("personalisation", letters.size(), personalization_size);
    Blake2b::Personalization bytes{};
    std::ranges::copy(letters, bytes.begin());
    store_le(&bytes[8], parameters.n);
    store_le(&bytes[12], parameters.k);
    return bytes;
}

}  // namespace

Puzzle::Puzzle(const Parameters& parameters, std::string_view personalization, ByteView header)
    : parameters_(parameters),
      after_header_(parameters.hashes_in_call() * parameters.hash_size(),
                    with_parameters(personalization, parameters)) {
    require_size("header", header.size(), header_size);
    after_header_.update(header);
}

BitString Puzzle::hash(uint32_t index) const {
    std::array<uint8_t, 4> call{};
    store_le(call.data(), index / parameters_.hashes_in_call());
    Blake2b blake = after_header_;
    blake.update(call);
    const Hash512 digest = blake.finish();

    BitString slice{};
    const size_t size = parameters_.hash_size();
    std::copy_n(&digest[index % parameters_.hashes_in_call() * size], size, slice.begin());
    return slice;
}

uint32_t Puzzle::digit(const BitString& bits, uint32_t number) const {
    const uint32_t first = number * parameters_.digit_bits();
    return load_be<uint32_t>(&bits[first / 8]) << first % 8 >> (32 - parameters_.digit_bits());
}

}  // namespace adit::algo::equihash
