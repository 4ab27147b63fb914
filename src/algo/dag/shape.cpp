#include "algo/dag/shape.hpp"

#include "dag/setup.hpp"
#include "platform/text.hpp"

namespace adit::algo::dag {

Needs needs(const Shape& shape, std::string_view owner) {
    return {.dataset = DatasetInfo{.label = formatted("the dataset of {}", owner),
                                   .id = load_le<uint64_t>(shape.seed.data()) ^ shape.parents,
                                   .items = shape.pages * (page_bytes / row_bytes),
                                   .item_bytes = row_bytes,
                                   .source_bytes = shape.rows * row_bytes},
            .constants = {shape.pages, shape.parents}};
}

ResourceKey light_cache(const Shape& shape, std::string_view owner) {
    return {.kind = "light cache",
            .id = formatted("light-cache:{}:{}", shape.rows, to_hex(shape.seed)),
            .label = formatted("the light cache of {}", owner)};
}

std::optional<Bytes> light_cache_of_id(const std::string& id) {
    constexpr uint32_t most_rows = 1U << 23;
    const std::vector<std::string> parts = platform::split(id, ':');
    if (parts.size() != 3 || parts[0] != "light-cache") return std::nullopt;
    const std::optional<Hash256> seed = hash_from_hex(parts[2]);
    if (!seed) return std::nullopt;
    return make_light_cache(*seed, platform::parse_number(parts[1], 1U, most_rows));
}

Dataset dataset_of(const kernels::Setup& setup) {
    return {setup.resources.at(kernels::dag::light_cache_resource),
            setup.constants.at(kernels::dag::pages_constant),
            setup.constants.at(kernels::dag::parents_constant)};
}

Bytes DatasetVerifier::dataset_item(uint64_t number) const {
    const auto bytes = bytes_of(dataset_.item(static_cast<uint32_t>(number)));
    return {bytes.begin(), bytes.end()};
}

}  // namespace adit::algo::dag
