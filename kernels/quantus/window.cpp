#include "quantus/window.hpp"

#include "quantus/linear_algebra.hpp"
#include "quantus/permutation.hpp"

namespace adit::kernels::quantus {
namespace {

/// Values are linear forms over the lanes at the start and the result of each power.
constexpr int unknowns = lanes + partial_rounds;

/// What each unknown adds to the state.
using Effects = std::array<State, unknowns>;

Vector form_of_lane(const Effects& effects, int lane) {
    Vector form;
    for (const State& effect : effects) form.push_back(effect[lane]);
    return form;
}

Vector form_of_unknown(int unknown) {
    Vector form(unknowns);
    form[unknown] = 1;
    return form;
}

/// The top 16 bits of the result weigh 2^80, which is 2^48 - 2^16, and the others are as usual.
uint64_t digits_of(uint64_t value) {
    constexpr uint64_t top_weight = reduce(Wide{1} << 80);
    return value / top_weight << 48 | value % top_weight;
}

/// Byte k of a value weighs 256^k, which goes into its factor. So a sum has eight columns, and not fifteen.
void write_matrix(std::vector<MatrixPair>& pairs, int product, const uint64_t* factors) {
    for (int byte = 0; byte < 32; ++byte) {
        const uint64_t factor = digits_of(multiply(factors[byte / 8], uint64_t{1} << 8 * (byte % 8)));
        for (int column = 0; column < 8; ++column) {
            pairs[product / 2][4 * column + byte / 4 % 4][product % 2 * 2 + byte / 16] |=
                static_cast<uint32_t>(factor >> 8 * byte_of_column(column) & 0xff) << 8 * (byte % 4);
        }
    }
}

}  // namespace

std::vector<MatrixPair> window_matrices() {
    Effects effects{};
    std::vector<Vector> window(size_t{2} * window_slots, Vector(unknowns));
    for (int lane = 0; lane < lanes; ++lane) {
        effects[lane][lane] = 1;
        effects[lane] = outer_layer(effects[lane]);
        window[lane] = form_of_unknown(lane);
    }

    std::vector<MatrixPair> pairs(matrix_pairs);
    int product = 0;
    for (int sum = 0; sum < window_sums; ++sum) {
        const Vector wanted = form_of_lane(effects, std::max(sum - partial_rounds, 0));
        std::vector<Vector> read = window;
        for (int i = 0; i < 2 * window_slots; ++i) {
            if (!reads_tile(sum, i / 4)) read[i] = Vector(unknowns);
        }
        const Vector factors = factors_of(wanted, read);
        for (size_t first = 0; first < factors.size(); first += 4)
            write_matrix(pairs, product++, &factors[first]);
        if (sum >= partial_rounds) continue;

        const size_t stored = size_t{2} * slot_of_round(sum);
        window[stored] = wanted;
        window[stored + 1] = form_of_unknown(lanes + sum);
        for (int unknown = 0; unknown < unknowns; ++unknown) {
            effects[unknown][0] = unknown == lanes + sum ? 1 : 0;
            effects[unknown] = inner_layer(effects[unknown], round_constants.diagonal);
        }
    }
    return pairs;
}

}  // namespace adit::kernels::quantus
