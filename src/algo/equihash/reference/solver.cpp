#include "algo/equihash/reference/solver.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "algo/equihash/reference/encoding.hpp"

namespace adit::algo::equihash {
namespace {

/// All trees of one height whose leading digits cancel, and that are in order and repeat no index.
struct Forest {
    size_t width;                 ///< Indices in a tree.
    std::vector<BitString> sums;  ///< The xor of each tree's hashes.
    Indices indices;              ///< Tree after tree.

    std::span<const uint32_t> tree(size_t number) const { return {&indices[number * width], width}; }
};

Forest plant(const Puzzle& puzzle) {
    Forest leaves{1, {}, Indices(puzzle.parameters().index_count())};
    std::iota(leaves.indices.begin(), leaves.indices.end(), 0);
    for (const uint32_t index : leaves.indices) leaves.sums.push_back(puzzle.hash(index));
    return leaves;
}

/// Joins each two trees that agree in the digit and share no index.
Forest grow(const Puzzle& puzzle, const Forest& forest, uint32_t digit) {
    // For each value of the digit, a chain through the trees that have been seen with it.
    constexpr uint32_t end = UINT32_MAX;
    std::vector<uint32_t> newest(size_t{1} << puzzle.parameters().digit_bits(), end);
    std::vector<uint32_t> older(forest.sums.size());
    const bool last = digit + 1 == puzzle.parameters().k;

    Forest taller{2 * forest.width, {}, {}};
    for (uint32_t one = 0; one < forest.sums.size(); ++one) {
        older[one] = std::exchange(newest[puzzle.digit(forest.sums[one], digit)], one);
        for (uint32_t other = older[one]; other != end; other = older[other]) {
            if (last && forest.sums[one] != forest.sums[other]) continue;
            std::span<const uint32_t> left = forest.tree(one);
            std::span<const uint32_t> right = forest.tree(other);
            if (std::ranges::find_first_of(left, right) != left.end()) continue;
            if (right[0] < left[0]) std::swap(left, right);
            taller.sums.push_back(xor_of(forest.sums[one], forest.sums[other]));
            taller.indices.insert(taller.indices.end(), left.begin(), left.end());
            taller.indices.insert(taller.indices.end(), right.begin(), right.end());
        }
    }
    return taller;
}

}  // namespace

std::vector<Bytes> solve(const Puzzle& puzzle) {
    const Parameters& parameters = puzzle.parameters();
    if (!is_small(parameters))
        throw std::invalid_argument(std::string(parameters.name) + " is too large for the CPU solver");

    Forest forest = plant(puzzle);
    for (uint32_t digit = 0; digit < parameters.k; ++digit) forest = grow(puzzle, forest, digit);

    std::vector<Bytes> solutions;
    for (size_t i = 0; i < forest.sums.size(); ++i)
        solutions.push_back(pack(parameters, {forest.tree(i).begin(), forest.tree(i).end()}));
    return solutions;
}

}  // namespace adit::algo::equihash
