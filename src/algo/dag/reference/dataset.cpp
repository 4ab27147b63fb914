#include "algo/dag/reference/dataset.hpp"

#include <bit>
#include <cstring>

#include "algo/primitives.hpp"

namespace adit::algo::dag {
namespace {

Item row_of(ByteView cache, size_t number) {
    static_assert(std::endian::native == std::endian::little);
    Item row;
    std::memcpy(row.data(), cache.subspan(number * row_bytes, row_bytes).data(), row_bytes);
    return row;
}

Item hashed(const Item& item) {
    return std::bit_cast<Item>(keccak512(std::bit_cast<Hash512>(item)));
}

}  // namespace

Bytes make_light_cache(const Hash256& seed, uint32_t rows) {
    Bytes cache(rows * row_bytes);
    const auto set_row = [&](size_t number, const Item& row) {
        std::memcpy(&cache[number * row_bytes], row.data(), row_bytes);
    };
    set_row(0, words_of<16>(keccak512(seed)));
    for (uint32_t i = 1; i < rows; ++i) set_row(i, hashed(row_of(cache, i - 1)));
    for (int pass = 0; pass < 3; ++pass) {
        for (uint32_t i = 0; i < rows; ++i) {
            Item sum = row_of(cache, (i + rows - 1) % rows);
            const Item other = row_of(cache, row_of(cache, i)[0] % rows);
            for (size_t word = 0; word < sum.size(); ++word) sum[word] ^= other[word];
            set_row(i, hashed(sum));
        }
    }
    return cache;
}

Dataset::Dataset(ByteView light_cache, uint32_t pages, uint32_t parents)
    : light_cache_(light_cache), pages_(pages), parents_(parents) {
    std::ranges::copy(words_of_items(0, sizeof first_words_ / row_bytes), first_words_.begin());
}

Item Dataset::item(uint32_t number) const {
    Item item{};
    std::ranges::copy(words_of_items(number, 1), item.begin());
    return item;
}

std::vector<uint32_t> Dataset::words_of_items(uint32_t first, uint32_t count) const {
    const auto rows = static_cast<uint32_t>(light_cache_.size() / row_bytes);
    std::vector<Item> items(count);
    for (uint32_t i = 0; i < count; ++i) {
        items[i] = row_of(light_cache_, (first + i) % rows);
        items[i][0] ^= first + i;
        items[i] = hashed(items[i]);
    }
    for (uint32_t j = 0; j < parents_; ++j) {
        for (uint32_t i = 0; i < count; ++i) {
            Item& item = items[i];
            const Item parent = row_of(light_cache_, fnv((first + i) ^ j, item[j % item.size()]) % rows);
            for (size_t word = 0; word < item.size(); ++word) item[word] = fnv(item[word], parent[word]);
        }
    }
    std::vector<uint32_t> words;
    for (const Item& item : items) std::ranges::copy(hashed(item), std::back_inserter(words));
    return words;
}

}  // namespace adit::algo::dag
