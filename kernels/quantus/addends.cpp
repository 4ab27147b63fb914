#include "quantus/addends.hpp"

#include <algorithm>

#include "quantus/linear_algebra.hpp"

namespace adit::kernels::quantus {
namespace {

State sum(State a, const State& b) {
    for (int i = 0; i < lanes; ++i) a[i] = add(a[i], b[i]);
    return a;
}

/// The state that a linear layer takes to `after`.
template <class Layer>
State before(Layer layer, const State& after) {
    std::vector<Vector> images;
    for (int i = 0; i < lanes; ++i) {
        State unit{};
        unit[i] = 1;
        const State image = layer(unit);
        images.emplace_back(image.begin(), image.end());
    }
    State state{};
    std::ranges::copy(factors_of({after.begin(), after.end()}, images), state.begin());
    return state;
}

State before_fast_outer_layer(const State& after) {
    State bias{};
    bias.fill(reduce(Wide{outer_bias} << 64));
    return before(outer_layer, sum(after, bias));
}

}  // namespace

Addends::Addends(bool biased_entry) {
    State entry = round_constants.full[full_rounds / 2];
    for (int round = partial_rounds - 1; round >= 0; --round) {
        entry = before([](const State& x) { return inner_layer(x, round_constants.diagonal); }, entry);
        partial[round] = Addend::of(entry[0]);
        entry[0] = round_constants.partial[round];
    }

    for (int round = 0; round < rounds_of_nonce; ++round) {
        const int next = (round + 1) % full_rounds;
        State added = next == full_rounds / 2 ? entry : round_constants.full[next];
        if (round == full_rounds - 1) added = sum(before_fast_outer_layer(added), State{1, 1});
        if (round == rounds_of_nonce - 1) added = {};
        const bool biased = biased_entry || next != full_rounds / 2;
        std::ranges::transform(biased ? before_fast_outer_layer(added) : before(outer_layer, added),
                               full[round].begin(), Addend::of);
    }
}

LineStart::LineStart(const Search& search, uint32_t first_nonce, const Addends& addends)
    : state(sum(outer_layer(search.absorbed(first_nonce)), round_constants.full[0])) {
    for (int i = 1; i < lanes; ++i) {
        const Addend& addend = addends.full[0][i];
        if (i != 4) state[i] = add(seventh_power(state[i]), addend.high_half << 32 | addend.low_half);
    }
}

}  // namespace adit::kernels::quantus
