#include "cli/input.hpp"

#include "platform/format.hpp"

namespace adit::cli {

uint32_t height_argument(const algo::Algorithm& algorithm, std::optional<uint32_t> height) {
    if (algorithm.last_height == 0 && height)
        throw config::Error(formatted("--height: {} has no use for it", algorithm.name));
    if (algorithm.last_height > 0 && !height)
        throw config::Error(formatted("--height: {} needs the block's height", algorithm.name));
    if (height > algorithm.last_height)
        throw config::Error(
            formatted("--height: {} is mined up to {}", algorithm.name, algorithm.last_height));
    return height.value_or(0);
}

algo::Arguments input_arguments(const Options& options) {
    const algo::Algorithm& algorithm = *options.algorithm;
    for (const auto& [flag, value] : options.algorithm_flags) {
        if (std::ranges::count(algorithm.flags, flag, &algo::Flag::name) == 0)
            throw config::Error(formatted("{}: {} has no use for it", flag, algorithm.name));
    }
    return {.data = usage_checked([&] { return algo::hex_argument("header", options.header_hex); }),
            .height = height_argument(algorithm, options.height),
            .flags = options.algorithm_flags};
}

algo::Position position_to_solve(const Options& options) {
    const algo::Algorithm& algorithm = *options.algorithm;
    if (!algorithm.is_solver())
        throw config::Error(
            formatted("-a: {} has no solutions; see 'adit hash' and 'adit scan'", algorithm.name));
    return usage_checked([&] { return algorithm.read_position(input_arguments(options), std::nullopt); });
}

}  // namespace adit::cli
