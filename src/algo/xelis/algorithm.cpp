#include "algo/xelis/algorithm.hpp"

#include "platform/format.hpp"
#include "xelis/shape.hpp"

namespace adit::algo::xelis {
namespace {

using kernels::xelis::counter_offset;
using kernels::xelis::input_bytes;

constexpr size_t time_offset = 32;
constexpr size_t nonce_offset = 40;
constexpr size_t extranonce_offset = 48;

Input with_counter(ByteView bytes, uint32_t counter) {
    Input input{};
    if (bytes.size() != input.size()) {
        throw std::invalid_argument(
            formatted("xelishash3 takes an input of {} bytes, and this has {}", input.size(), bytes.size()));
    }
    std::ranges::copy(bytes, input.begin());
    store_be(&input[counter_offset], counter);
    return input;
}

class HashVerifier final : public Verifier {
public:
    explicit HashVerifier(uint32_t chunks) : chunks_(chunks) {}

    Proof hash(ByteView input, const kernels::Candidate& candidate) const override {
        return {reversed(pow_hash(with_counter(input, candidate.nonce), chunks_)), {}};
    }

private:
    uint32_t chunks_;
};

}  // namespace

Family algorithms() {
    Family family;
    family.push_back(std::make_unique<Xelis>());
    return family;
}

Xelis::Xelis()
    : Algorithm({.name = "xelishash3",
                 .aliases = {"xelishashv3", "xelishash_v3", "xelis_v3", "xelis", "xel/v3"},
                 .difficulty_multiplier = difficulty_in_hashes,
                 .is_big_endian = true,
                 .last_nonce = UINT64_MAX,
                 // The reference takes milliseconds for each.
                 .benchmark_checks_per_second = 15,
                 .least_memory_mib = 531,
                 .needs_much_memory = true}) {}

std::unique_ptr<Verifier> Xelis::verifier(const kernels::Setup& setup) const {
    return std::make_unique<HashVerifier>(kernels::xelis::chunks_of(setup));
}

/// Block 8,682,175.
KnownAnswer Xelis::known_answer() const {
    const Bytes input = *from_hex(
        "dfb37b129728d49717224237da0141eda3b86d0005d7e6447353dabf93921b24000001a1f59e37eaa460506b5e010000"
        "5081e0436ce476f3ec6864ad67b3ae8faddae03e16459252019434b80c73c573"
        "c6f40ffda6d32055be8252dc24f996b57c5f0d67f98658b8b85931e9b0de2178");
    return {.position = read_position({.data = input}, std::nullopt),
            .target = share_target(81'673'695),
            .nonces_tested = 150};
}

Position Xelis::read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const {
    const Input checked = with_counter(arguments.data, 0);
    Bytes input(checked.begin(), checked.end());
    const uint64_t whole = nonce.value_or(load_be<uint64_t>(&arguments.data[nonce_offset]));
    store_be(&input[nonce_offset], whole);
    return {input, static_cast<uint32_t>(whole)};
}

std::string Xelis::nonce_text(const Position& position) const {
    return std::to_string(load_be<uint64_t>(&with_counter(position.input, position.nonce)[nonce_offset]));
}

Bytes Job::input(ByteView extranonce2) const {
    Bytes made(input_bytes);
    std::ranges::copy(work_hash, made.begin());
    store_be(&made[time_offset], time_ms);
    std::ranges::copy(extranonce2, &made[nonce_offset]);
    std::ranges::copy(extranonce.prefix, &made[extranonce_offset]);
    return made;
}

}  // namespace adit::algo::xelis
