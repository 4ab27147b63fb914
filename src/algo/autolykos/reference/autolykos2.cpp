#include "algo/autolykos/reference/autolykos2.hpp"

#include "pow/reference/blake2b.hpp"

namespace adit::algo::autolykos {
namespace {

constexpr uint32_t first_growth = 614'400;
constexpr uint32_t last_growth = 4'198'400;
constexpr uint32_t blocks_between_growths = 51'200;

Hash256 blake2b256(std::initializer_list<ByteView> parts) {
    Hash256 digest;
    Blake2b hasher(digest.size(), {});
    for (const ByteView part : parts) hasher.update(part);
    std::copy_n(hasher.finish().begin(), digest.size(), digest.begin());
    return digest;
}

template <class Word>
std::array<uint8_t, sizeof(Word)> big_endian(Word word) {
    std::array<uint8_t, sizeof(Word)> bytes;
    store_be(bytes.data(), word);
    return bytes;
}

/// M of the specification.
const Bytes& padding() {
    static const Bytes all = [] {
        Bytes bytes;
        for (uint64_t number = 0; number < 1024; ++number) append(bytes, big_endian(number));
        return bytes;
    }();
    return all;
}

void add(Hash256& sum, const Hash256& term) {
    unsigned carry = 0;
    for (size_t i = sum.size(); i-- > 0; carry >>= 8) {
        carry += sum[i] + term[i];
        sum[i] = static_cast<uint8_t>(carry);
    }
}

}  // namespace

uint32_t entries_at(uint32_t height) {
    uint32_t entries = 1U << 26;
    for (uint32_t growth = first_growth; growth <= std::min(height, last_growth);
         growth += blocks_between_growths)
        entries = entries / 100 * 105;
    return entries;
}

Hash256 Table::entry(uint32_t number) const {
    Hash256 digest = blake2b256({big_endian(number), big_endian(height), padding()});
    digest[0] = 0;
    return digest;
}

Hash256 hash(const Table& table, const Hash256& message, uint64_t nonce) {
    const Hash256 start = blake2b256({message, big_endian(nonce)});
    const Hash256 first = table.entry(static_cast<uint32_t>(load_be<uint64_t>(&start[24]) % table.entries));
    const Hash256 seed = blake2b256({ByteView(first).subspan(1), message, big_endian(nonce)});
    Hash256 sum{};
    for (size_t place = 0; place < seed.size(); ++place) {
        uint32_t index = 0;
        for (size_t i = 0; i < 4; ++i) index = index << 8 | seed[(place + i) % seed.size()];
        add(sum, table.entry(index % table.entries));
    }
    return blake2b256({sum});
}

}  // namespace adit::algo::autolykos
