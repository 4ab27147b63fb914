#include "algo/equihash/reference/verifier.hpp"

#include "algo/equihash/reference/encoding.hpp"

namespace adit::algo::equihash {
namespace {

bool repeats_an_index(Indices indices) {
    std::ranges::sort(indices);
    return std::ranges::adjacent_find(indices) != indices.end();
}

/// Equal indices are left to the rule against duplicates.
bool is_out_of_order(const Indices& indices) {
    for (size_t half = 1; half < indices.size(); half *= 2) {
        for (size_t left = 0; left < indices.size(); left += 2 * half) {
            if (indices[left] > indices[left + half]) return true;
        }
    }
    return false;
}

}  // namespace

std::string_view name(Rule rule) {
    constexpr std::array<std::string_view, 5> names = {"length", "duplicate", "order", "collision",
                                                       "nonzero"};
    return names.at(static_cast<size_t>(rule));
}

std::string explain(Rule rule, const Parameters& parameters) {
    switch (rule) {
        case Rule::length:
            return "a solution has " + std::to_string(parameters.solution_size()) +
                   " bytes, without its length prefix";
        case Rule::duplicate: return "an index appears twice";
        case Rule::order: return "a left half starts with a higher index than its right half";
        case Rule::collision: return "the hashes under a node do not cancel in their leading bits";
        case Rule::nonzero: return "the hashes of all indices do not xor to zero";
    }
    return {};
}

std::vector<Rule> broken_rules(const Puzzle& puzzle, ByteView solution) {
    const Parameters& parameters = puzzle.parameters();
    if (solution.size() != parameters.solution_size()) return {Rule::length};
    const Indices indices = unpack(parameters, solution);

    std::vector<BitString> nodes;
    nodes.reserve(indices.size());
    for (const uint32_t index : indices) nodes.push_back(puzzle.hash(index));
    // Under a node of height r, digit r - 1 has to cancel. Its halves answer for the digits before.
    bool collide = true;
    for (uint32_t height = 1; height <= parameters.k; ++height) {
        for (size_t i = 0; i < indices.size() >> height; ++i) {
            nodes[i] = xor_of(nodes[2 * i], nodes[2 * i + 1]);
            if (puzzle.digit(nodes[i], height - 1) != 0) collide = false;
        }
    }

    std::vector<Rule> broken;
    if (repeats_an_index(indices)) broken.push_back(Rule::duplicate);
    if (is_out_of_order(indices)) broken.push_back(Rule::order);
    if (!collide) broken.push_back(Rule::collision);
    if (nodes[0] != BitString{}) broken.push_back(Rule::nonzero);
    return broken;
}

}  // namespace adit::algo::equihash
