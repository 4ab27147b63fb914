#include "algo/quantus/reference/poseidon2.hpp"

#include "quantus/constants.hpp"

namespace adit::algo::quantus {
namespace {

using kernels::quantus::round_constants;

__extension__ using Wide = unsigned __int128;

/// The words that the sponge takes at a time.
constexpr size_t rate = 8;

uint64_t modulo_prime(Wide x) {
    return static_cast<uint64_t>(x % kernels::quantus::prime);
}

uint64_t s_box(uint64_t lane, uint64_t round_constant) {
    const uint64_t x = modulo_prime(Wide{lane} + round_constant);
    uint64_t power = x;
    for (int i = 1; i < 7; ++i) power = modulo_prime(Wide{power} * x);
    return power;
}

/// Each group of four lanes has the same small matrix, and counts twice for its own lanes.
State external_layer(const State& state) {
    constexpr std::array<uint64_t, 4> circulant = {2, 3, 1, 1};
    State result{};
    for (size_t row = 0; row < state.size(); ++row) {
        Wide sum = 0;
        for (size_t column = 0; column < state.size(); ++column)
            sum += Wide{state[column]} * circulant[(column - row) % 4] * (column / 4 == row / 4 ? 2 : 1);
        result[row] = modulo_prime(sum);
    }
    return result;
}

void full_round(State& state, const State& constants) {
    for (size_t i = 0; i < state.size(); ++i) state[i] = s_box(state[i], constants[i]);
    state = external_layer(state);
}

void partial_round(State& state, uint64_t constant) {
    state[0] = s_box(state[0], constant);
    Wide sum = 0;
    for (const uint64_t lane : state) sum += lane;
    for (size_t i = 0; i < state.size(); ++i)
        state[i] = modulo_prime(Wide{state[i]} * round_constants.diagonal[i] + sum);
}

}  // namespace

State permute(State state) {
    state = external_layer(state);
    for (size_t round = 0; round < 4; ++round) full_round(state, round_constants.full[round]);
    for (const uint64_t constant : round_constants.partial) partial_round(state, constant);
    for (size_t round = 4; round < 8; ++round) full_round(state, round_constants.full[round]);
    return state;
}

Hash512 pow_hash(const Hash256& mining_hash, const Nonce& nonce) {
    Bytes message(mining_hash.begin(), mining_hash.end());
    append(message, nonce);
    // The padding is two words of 1, in a block of their own.
    append(message, std::array<uint8_t, 4 * rate>{1, 0, 0, 0, 1});

    State state{};
    for (size_t word = 0; word < message.size() / 4; ++word) {
        state[word % rate] = modulo_prime(Wide{state[word % rate]} + load_le<uint32_t>(&message[4 * word]));
        if (word % rate == rate - 1) state = permute(state);
    }

    Hash512 hash{};
    for (size_t i = 0; i < 8; ++i) {
        if (i == 4) state = permute(state);
        store_le(&hash[8 * i], state[i % 4]);
    }
    return hash;
}

}  // namespace adit::algo::quantus
