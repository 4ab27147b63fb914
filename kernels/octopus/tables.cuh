// Evaluation at a job's 1,024 points is a linear map, and these are its factors. They take 3/16 of the
// multiplications of the whole matrix.
//
// Cut the polynomial into 32 parts of 32 coefficients: D(x) is the sum of D_t(x) x^(32 t). Cut the points
// into 32 runs too, and let G_rt be x^(32 t) modulo the product of (x - point) over run r. On that run D
// equals the sum of D_t G_rt, whose degree is under 64. So its values at 64 fixed nodes decide it, and those
// need only the values of each D_t at the nodes.
#pragma once

#include "cuda/launch.cuh"
#include "octopus/matrix.cuh"

namespace adit::kernels::octopus {

/// Point k is a w^2k + b w^k + c.
struct Points {
    explicit Points(const Digest256& header_hash)
        : a(generator(header_hash[0])),
          b(generator(header_hash[1])),
          c(generator(header_hash[2])),
          w(generator(header_hash[3])) {
        for (uint64_t word = header_hash[2]; multiply_add(b, b) == multiply_add(4 * a, c);)
            c = generator(++word);
    }

    ADIT_DEVICE uint32_t operator[](uint32_t k) const {
        const uint32_t u = power(w, k);
        return multiply_add(multiply_add(a, u, b), u, c);
    }

    uint32_t a, b, c, w;

private:
    static uint32_t generator(uint64_t word) {
        auto exponent = static_cast<uint32_t>(word % (prime - 2) + 1);
        for (const uint32_t factor : {2, 3, 7}) {  // of the prime less one
            while (exponent % factor == 0) exponent /= factor;
        }
        return power(primitive_root, exponent);
    }
};

/// The nodes are the 64th roots of one, in two halves that each make a share of the result.
inline constexpr uint32_t halves = 2;
inline constexpr uint32_t nodes = halves * side;

struct HalfTables {
    Matrix to_nodes;         ///< From the coefficients of a D_t to its values at the nodes.
    Matrix to_runs[side];    ///< For each node, from the value of each D_t to that of each run's sum.
    Matrix to_points[side];  ///< For each run, from the values at the nodes to those at its points.
};

namespace tables_detail {

/// A run's points, and a G_rt in their Newton basis, where it needs no division and equal points do no harm.
struct Run {
    uint32_t points[side];
    uint32_t remainder[side];

    ADIT_DEVICE uint32_t remainder_at(uint32_t x) const {
        uint32_t value = 0;
        for (uint32_t k = side; k-- > 0;) value = multiply_add(value, x + prime - points[k], remainder[k]);
        return value;
    }
};

/// Lagrange's polynomial of a node: the mean of the first 64 powers of x / node.
ADIT_DEVICE uint32_t weight(uint32_t x_by_node) {
    constexpr uint32_t inverse_of_nodes = prime - prime / nodes;
    uint32_t product = inverse_of_nodes;
    for (uint32_t terms = 1; terms < nodes; terms *= 2) {
        product = multiply_add(product, 1 + x_by_node);
        x_by_node = multiply_add(x_by_node, x_by_node);
    }
    return product;
}

}  // namespace tables_detail

/// A block of one warp for each run, with a `Run` of shared memory. A lane has a point, and a node of each
/// half.
ADIT_DEVICE void fill_tables(const Points& points, HalfTables* d_tables) {
    using namespace tables_detail;
    constexpr uint32_t root = power(primitive_root, (prime - 1) / nodes);
    const uint32_t r = blockIdx.x;
    const uint32_t lane = threadIdx.x;
    const uint32_t point = points[side * r + lane];
    const std::array<uint32_t, halves> own_nodes = {power(root, lane), power(root, side + lane)};
    Run& run = *shared_memory<Run>();
    run.points[lane] = point;

    uint32_t coefficient = lane == 0 ? 1 : 0;
    ADIT_ROLLED
    for (uint32_t t = 0; t < side; ++t) {
        run.remainder[lane] = coefficient;
        __syncwarp();
        ADIT_UNROLL
        for (uint32_t half = 0; half < halves; ++half)
            d_tables[half].to_runs[lane].set(r, t, run.remainder_at(own_nodes[half]));
        __syncwarp();
        ADIT_ROLLED
        for (uint32_t i = 0; i < side; ++i) {
            const uint32_t below = __shfl_up_sync(all_lanes, coefficient, 1);
            coefficient = multiply_add(coefficient, point, lane == 0 ? 0 : below);
        }
    }

    ADIT_UNROLL
    for (uint32_t half = 0; half < halves; ++half) {
        d_tables[half].to_nodes.set(lane, r, power(own_nodes[half], r));
        const uint32_t inverse = power(own_nodes[half], nodes - 1);
        ADIT_ROLLED
        for (uint32_t k = 0; k < side; ++k)
            d_tables[half].to_points[r].set(k, lane, weight(multiply_add(run.points[k], inverse)));
    }
}

}  // namespace adit::kernels::octopus
