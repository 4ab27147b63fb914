#pragma once

#include <string>
#include <string_view>

#include "pow/conventions.hpp"
#include "pow/dag/epoch.hpp"
#include "pow/equihash/parameters.hpp"
#include "pow/target.hpp"

namespace adit::algo {

using namespace pow;  // NOLINT

/// A proof of work, with the conventions of its coins and pools.
struct Algorithm {
    std::string_view name;
    std::array<std::string_view, 5> aliases;
    HashFunction hash;  ///< The plain reference, which judges every candidate.
    Conventions conventions;
    std::string_view known_header;   ///< Of a real block, in hex. Its hash meets its own nBits.
    std::string_view kernel = name;  ///< Another's name, where only the conventions differ.
    /// Where there are such, a nonce is solved and not hashed. There is no `hash` or `known_header` then.
    const equihash::Parameters* puzzle = nullptr;
    /// Where there is one, hashing reads a dataset. There is no `hash` then, and a header is a dag::Input.
    const dag::Rule* dag = nullptr;

    bool is_equihash() const { return puzzle != nullptr; }
    bool needs_much_memory() const { return is_equihash() || dag != nullptr; }
    bool can_be_mined_solo() const { return hash != nullptr; }
    size_t header_size() const { return is_equihash() ? equihash::header_size : known_header.size() / 2; }
    std::string_view unit() const { return is_equihash() ? "Sol/s" : "H/s"; }

    Target share_target(double pool_difficulty) const {
        return Target::from_difficulty(pool_difficulty / conventions.difficulty_multiplier);
    }
};

/// One for each hash, without those that differ only in their conventions.
std::span<const Algorithm> algorithms();

/// One for each set of parameters.
std::span<const Algorithm> equihash_algorithms();

/// Those with a dataset: one for each kernel.
std::span<const Algorithm> dag_algorithms();

/// Of all that can be mined, with commas.
std::string algorithm_names();

/// By name or alias, in any letter case. Throws std::invalid_argument, whose text lists the names.
const Algorithm& find_algorithm(std::string_view name);

}  // namespace adit::algo
