#include "cli/input.hpp"

#include "platform/format.hpp"
#include "platform/text.hpp"
#include "pow/dag/input.hpp"

namespace adit::cli {

pow::Bytes hex_argument(std::string_view what, std::string_view text) {
    const auto bytes = pow::from_hex(pow::without_0x(platform::trimmed(text)));
    if (!bytes)
        throw config::Error(
            formatted("the {} is not hex: it needs two digits, 0-9 or a-f, for each byte", what));
    return *bytes;
}

uint32_t height_argument(const Options& options) {
    const algo::Algorithm& algorithm = *options.algorithm;
    if (algorithm.dag == nullptr)
        throw config::Error(formatted("--height: {} has no use for it", algorithm.name));
    if (!options.height)
        throw config::Error(formatted("--height: {} needs the block's height", algorithm.name));
    if (*options.height > algorithm.dag->last_height()) {
        throw config::Error(
            formatted("--height: {} is mined up to {}", algorithm.name, algorithm.dag->last_height()));
    }
    return *options.height;
}

pow::Bytes header_argument(const Options& options) {
    pow::Bytes header = hex_argument("header", options.header_hex);
    if (options.algorithm->dag != nullptr || options.height) {
        pow::dag::Input input{.nonce = options.nonce.value_or(0), .height = height_argument(options)};
        if (header.size() != input.header_hash.size()) {
            throw config::Error(formatted("{} takes a header's hash of 32 bytes, and this has {}",
                                          options.algorithm->name, header.size()));
        }
        std::ranges::copy(header, input.header_hash.begin());
        return input.packed();
    }
    if (header.size() != options.algorithm->header_size()) {
        throw config::Error(formatted("a header of {} has {} bytes, and this one has {}",
                                      options.algorithm->name, options.algorithm->header_size(),
                                      header.size()));
    }
    return header;
}

std::string personalization_argument(const Options& options) {
    if (!options.algorithm->is_equihash())
        throw config::Error(
            formatted("-a: {} has no solutions; see 'adit hash' and 'adit scan'", options.algorithm->name));
    std::string letters = platform::trimmed(options.pool.personalization.value_or(""));
    if (!pow::equihash::is_personalization(letters))
        throw config::Error("--pers: give the coin's personalization, 8 ASCII characters such as BgoldPoW");
    return letters;
}

}  // namespace adit::cli
