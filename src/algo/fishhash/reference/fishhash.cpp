#include "algo/fishhash/reference/fishhash.hpp"

#include "pow/reference/blake3.hpp"

namespace adit::algo::fishhash {
namespace {

using dag::fnv;
using Mix = std::array<uint32_t, dag::page_bytes / 4>;
using PageNumbers = std::array<uint32_t, 3>;

constexpr uint32_t rounds = 32;

PageNumbers iron_fish_pages(const Mix& mix, uint32_t /*round*/) {
    return {mix[0], mix[4], mix[8]};
}

PageNumbers karlsen_pages(const Mix& mix, uint32_t round) {
    std::array<uint32_t, 8> group{};
    for (size_t i = 0; i < mix.size(); ++i) group[i / 4] ^= mix[i];
    return {group[0] ^ group[3] ^ group[6], group[1] ^ group[4] ^ group[7], group[2] ^ group[5] ^ round};
}

Hash256 walk(const dag::Dataset& dataset, const Hash512& seed, PageNumbers (*choose)(const Mix&, uint32_t)) {
    const auto page = [&](uint32_t number) {
        return dataset.words_of_items(2 * (number % dataset.pages()), 2);
    };
    const auto wide = [](const std::vector<uint32_t>& words, size_t i) {
        return uint64_t{words[i + 1]} << 32 | words[i];
    };

    Mix mix{};
    for (size_t i = 0; i < mix.size(); ++i) mix[i] = load_le<uint32_t>(&seed[4 * i % seed.size()]);
    for (uint32_t round = 0; round < rounds; ++round) {
        const PageNumbers numbers = choose(mix, round);
        const std::vector<uint32_t> x = page(numbers[0]);
        std::vector<uint32_t> y = page(numbers[1]);
        std::vector<uint32_t> z = page(numbers[2]);
        for (size_t i = 0; i < mix.size(); ++i) {
            y[i] = fnv(mix[i], y[i]);
            z[i] ^= mix[i];
        }
        for (size_t i = 0; i < mix.size(); i += 2) {
            const uint64_t sum = wide(x, i) * wide(y, i) + wide(z, i);
            mix[i] = static_cast<uint32_t>(sum);
            mix[i + 1] = static_cast<uint32_t>(sum >> 32);
        }
    }

    std::array<uint32_t, 8> folded{};
    for (size_t i = 0; i < folded.size(); ++i)
        folded[i] = fnv(fnv(fnv(mix[4 * i], mix[4 * i + 1]), mix[4 * i + 2]), mix[4 * i + 3]);
    return dag::bytes_of(folded);
}

}  // namespace

dag::Shape dataset_shape() {
    return {.seed = hash_from_hex("eb0163aef2ab1c5a66310c1c14d60f4255a9b39b0edf26539844f117ad672119").value(),
            .rows = 1'179'641,
            .pages = 37'748'717,
            .parents = 512};
}

Hash256 fish_hash(const dag::Dataset& dataset, ByteView header) {
    const Hash512 seed = blake3_512(header);
    Bytes message(seed.begin(), seed.end());
    append(message, walk(dataset, seed, iron_fish_pages));
    return blake3(message);
}

KarlsenResult karlsen_hash(const dag::Dataset& dataset, ByteView header) {
    Hash512 seed{};
    std::ranges::copy(blake3(header), seed.begin());
    const Hash256 mix = walk(dataset, seed, karlsen_pages);
    return {blake3(mix), mix};
}

Bytes karlsen_header(const Hash256& job_hash, uint64_t time_ms, uint64_t nonce) {
    Bytes header(80);
    std::ranges::copy(job_hash, header.begin());
    store_le(&header[32], time_ms);
    store_le(&header[72], nonce);
    return header;
}

}  // namespace adit::algo::fishhash
