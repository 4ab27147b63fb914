// The coins that adit knows, and what each says of the way to mine it.
#pragma once

#include <span>

#include "algo/algorithm.hpp"

namespace adit::config {

struct Coin {
    std::string_view tag;
    std::string_view names;  ///< Others that it goes by, with commas: capitals and digits alone.
    std::string_view algorithm;
    std::string_view personalization;
};

/// A tag has a row for each algorithm that it is mined with.
std::span<const Coin> known_coins();

/// The tag in capitals, of a tag or of a known coin's name. Empty for none. Throws std::invalid_argument.
std::string parse_coin(const std::string& text);

struct Conventions {
    const algo::Algorithm* algorithm = nullptr;
    std::string_view personalization;
};

/// How a pool is mined that names this coin and this algorithm. Tags are not unique, so the algorithm holds
/// wherever no known coin has both. Without one, throws std::invalid_argument unless the tag implies it.
Conventions conventions_of(std::string_view tag, const algo::Algorithm* algorithm);

/// Whether the tag is known, and only with other proofs of work than this.
bool is_mined_otherwise(std::string_view tag, const algo::Algorithm& algorithm);

}  // namespace adit::config
