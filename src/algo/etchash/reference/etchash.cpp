#include "algo/etchash/reference/etchash.hpp"

namespace adit::algo::etchash {

using namespace dag;

Result hash(const Dataset& dataset, const Input& input) {
    const Hash512 seed = keccak512(ByteView(input.packed()).first(sizeof(Hash256) + sizeof input.nonce));
    const Item s = words_of<16>(seed);
    std::array<uint32_t, 32> m{};
    for (size_t word = 0; word < m.size(); ++word) m[word] = s[word % s.size()];

    for (uint32_t i = 0; i < 64; ++i) {
        const std::vector page = dataset.words_of_items(2 * (fnv(i ^ s[0], m[i % 32]) % dataset.pages()), 2);
        for (size_t word = 0; word < m.size(); ++word) m[word] = fnv(m[word], page[word]);
    }

    std::array<uint32_t, 8> mix{};
    for (size_t k = 0; k < mix.size(); ++k)
        mix[k] = fnv(fnv(fnv(m[4 * k], m[4 * k + 1]), m[4 * k + 2]), m[4 * k + 3]);
    Bytes last(seed.begin(), seed.end());
    append(last, bytes_of(mix));
    return {keccak256(last), bytes_of(mix)};
}

}  // namespace adit::algo::etchash
