#include "algo/kawpow/reference/kawpow.hpp"

#include <bit>
#include <numeric>

namespace adit::algo::kawpow {

using namespace dag;

namespace {

constexpr uint32_t lanes = 16;
constexpr uint32_t fnv_basis = 0x811c9dc5;

using Registers = std::vector<uint32_t>;
using Sponge = Parameters::Sponge;
using Words8 = std::array<uint32_t, 8>;

constexpr uint32_t fnv1a(uint32_t a, uint32_t b) {
    return (a ^ b) * 0x01000193;
}

class Kiss99 {
public:
    Kiss99(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth)
        : z_(fnv1a(fnv_basis, first)), w_(fnv1a(z_, second)), j_(fnv1a(w_, third)), c_(fnv1a(j_, fourth)) {}

    uint32_t operator()() {
        z_ = 36969 * (z_ & 0xffff) + (z_ >> 16);
        w_ = 18000 * (w_ & 0xffff) + (w_ >> 16);
        j_ ^= j_ << 17;
        j_ ^= j_ >> 13;
        j_ ^= j_ << 5;
        c_ = 69069 * c_ + 1234567;
        return (((z_ << 16) + w_) ^ c_) + j_;
    }

private:
    uint32_t z_, w_, j_, c_;
};

void merge(uint32_t& a, uint32_t b, uint32_t choice) {
    const auto turn = static_cast<int>((choice >> 16) % 31 + 1);
    const std::array results = {33 * a + b, 33 * (a ^ b), std::rotl(a, turn) ^ b, std::rotr(a, turn) ^ b};
    a = results[choice % results.size()];
}

uint32_t math(uint32_t a, uint32_t b, uint32_t choice) {
    switch (choice) {
        case 0: return a + b;
        case 1: return a * b;
        case 2: return static_cast<uint32_t>(uint64_t{a} * b >> 32);
        case 3: return std::min(a, b);
        case 4: return std::rotl(a, static_cast<int>(b % 32));
        case 5: return std::rotr(a, static_cast<int>(b % 32));
        case 6: return a & b;
        case 7: return a | b;
        case 8: return a ^ b;
        case 9: return std::countl_zero(a) + std::countl_zero(b);
        default: return std::popcount(a) + std::popcount(b);
    }
}

/// A program is its draws, so each run makes them again.
class Program {
public:
    Program(const Parameters& parameters, uint32_t number)
        : parameters_(parameters), first_draws_(number, 0, number, 0) {
        std::iota(destinations_.begin(), destinations_.end(), 0);
        std::iota(sources_.begin(), sources_.end(), 0);
        for (uint32_t i = parameters.registers - 1; i > 0; --i) {
            std::swap(destinations_[i], destinations_[first_draws_() % (i + 1)]);
            std::swap(sources_[i], sources_[first_draws_() % (i + 1)]);
        }
    }

    void run(Registers& r, const Dataset& dataset, std::span<const uint32_t> loaded) const {
        const uint32_t count = parameters_.registers;
        Kiss99 draw = first_draws_;
        uint32_t written = 0;
        const auto next_destination = [&]() -> uint32_t& { return r[destinations_[written++ % count]]; };
        for (size_t t = 0; t < parameters_.math_steps; ++t) {
            if (t < parameters_.cache_steps)
                merge(next_destination(), dataset.first_words()[r[sources_[t]] % 4096], draw());
            const uint32_t pair = draw() % (count * (count - 1));
            const uint32_t a = pair % count;
            const uint32_t b = pair / count + (pair / count >= a ? 1 : 0);
            const uint32_t result = math(r[a], r[b], (draw() % 11 + parameters_.math_shift) % 11);
            merge(next_destination(), result, draw());
        }
        for (size_t k = 0; k < 4; ++k) merge(k == 0 ? r[0] : next_destination(), loaded[k], draw());
    }

private:
    Parameters parameters_;
    Kiss99 first_draws_;
    std::array<uint32_t, 32> destinations_{};
    std::array<uint32_t, 32> sources_{};
};

Words8 padded_keccak(const Parameters& parameters, std::initializer_list<std::span<const uint32_t>> parts) {
    std::array<uint32_t, 25> state{};
    size_t size = 0;
    for (const std::span<const uint32_t> part : parts) {
        for (const uint32_t word : part) state.at(size++) = word;
    }
    if (parameters.sponge == Sponge::lettered)
        std::copy_n(parameters.letters.begin(), state.size() - size, &state[size]);
    if (parameters.sponge == Sponge::padded) {
        const bool is_first = size == 10;
        state[is_first ? 10 : 17] = 1;
        state[is_first ? 18 : 24] = 0x80008081;
    }
    Words8 digest{};
    std::copy_n(keccak_f800(state).begin(), digest.size(), digest.begin());
    return digest;
}

std::array<uint32_t, 2> halves_of(uint64_t number) {
    return {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32)};
}

}  // namespace

Result hash(const Parameters& parameters, const Dataset& dataset, const Input& input) {
    const bool has_short_seed = parameters.sponge == Sponge::short_seed;
    const Words8 header = words_of<8>(input.header_hash);
    const Words8 first = padded_keccak(parameters, {header, halves_of(input.nonce)});
    const std::array seed = has_short_seed ? halves_of(load_be<uint64_t>(bytes_of(first).data()))
                                           : std::array{first[0], first[1]};
    std::vector registers(lanes, Registers(parameters.registers));
    for (uint32_t lane = 0; lane < lanes; ++lane)
        std::ranges::generate(registers[lane], Kiss99(seed[0], seed[1], lane, lane));

    const Program program(parameters, input.height / parameters.period);
    for (uint32_t round = 0; round < 64; ++round) {
        const std::vector entry =
            dataset.words_of_items(4 * (registers[round % lanes][0] % (dataset.pages() / 2)), 4);
        for (size_t lane = 0; lane < lanes; ++lane)
            program.run(registers[lane], dataset, std::span(entry).subspan(4 * ((lane ^ round) % lanes), 4));
    }

    Words8 mix{};
    mix.fill(fnv_basis);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
        const Registers& r = registers[lane];
        mix[lane % 8] = fnv1a(mix[lane % 8], std::accumulate(r.begin(), r.end(), fnv_basis, fnv1a));
    }
    const Words8 last = has_short_seed ? padded_keccak(parameters, {header, seed, mix})
                                       : padded_keccak(parameters, {first, mix});
    return {bytes_of(last), bytes_of(mix)};
}

}  // namespace adit::algo::kawpow
