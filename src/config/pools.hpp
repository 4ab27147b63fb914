#pragma once

#include "config/section.hpp"

namespace adit::config {

inline constexpr size_t max_pools = 32;

/// The `[[pool]]` sections with the flags laid over them, or the pools that `-o` puts in their place.
/// Needs the rig's name in `config`, and adds to its pools and warnings.
void read_pools(const Section& file, const Flags& flags, const std::string& proxy, const std::string& folder,
                Config& config);

/// Reads a flag's value with a function that throws std::invalid_argument.
template <class Parse>
auto parsed_flag(const char* flag, const std::string& value, Parse parse) {
    try {
        return parse(value);
    } catch (const std::invalid_argument& error) {
        throw Error(std::string(flag) + ": " + error.what());
    }
}

const algo::Algorithm* parse_algorithm(const std::string& name);

/// Of any algorithm that has a choice, since a flag may still change the pool's. Empty for "auto".
std::string parse_dialect(const std::string& text);

/// Empty for "auto".
std::string parse_personalization(const std::string& text);

}  // namespace adit::config
