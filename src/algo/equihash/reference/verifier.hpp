// The judge of every solution. It shares nothing with the solver in kernels/.
#pragma once

#include "algo/equihash/reference/puzzle.hpp"

namespace adit::algo::equihash {

enum class Rule { length, duplicate, order, collision, nonzero };

/// The rule's word, as it is spelled above.
std::string_view name(Rule rule);

/// A sentence that says how a solution breaks the rule.
std::string explain(Rule rule, const Parameters& parameters);

/// Every rule that the solution breaks, in the order above: none if it is valid. It comes without its length
/// prefix. One of the wrong length is judged no further.
std::vector<Rule> broken_rules(const Puzzle& puzzle, ByteView solution);

}  // namespace adit::algo::equihash
