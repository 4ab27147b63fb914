#include "algo/quantus/algorithm.hpp"

#include "platform/text.hpp"

namespace adit::algo::quantus {
namespace {

class HashVerifier final : public Verifier {
public:
    /// The proof's data is the whole hash.
    Proof hash(ByteView packed, const kernels::Candidate& candidate) const override {
        const Input input = Input::at(packed, candidate.nonce);
        const Hash512 whole = pow_hash(input.mining_hash, input.nonce);
        return {top_256_bits(whole), {whole.begin(), whole.end()}};
    }
};

Hash512 number_of_64_bytes(std::string_view flag, std::string_view hex) {
    const auto bytes = from_hex(without_0x(platform::trimmed(hex)));
    Hash512 number{};
    if (!bytes || bytes->size() != number.size())
        throw std::invalid_argument(
            formatted("{}: must be 128 hex digits, the most significant byte first", flag));
    std::ranges::copy(*bytes, number.begin());
    return number;
}

Nonce plus(Nonce nonce, uint64_t offset) {
    for (auto byte = nonce.rbegin(); byte != nonce.rend(); ++byte) {
        const uint64_t sum = *byte + offset % 256;
        *byte = static_cast<uint8_t>(sum);
        offset = offset / 256 + sum / 256;
    }
    if (offset > 0) throw std::invalid_argument("--nonce: the range goes past the last nonce");
    return nonce;
}

}  // namespace

Family algorithms() {
    Family family;
    family.push_back(std::make_unique<Quantus>());
    return family;
}

Quantus::Quantus()
    : Algorithm({.name = "quantus",
                 .aliases = {"qpow", "poseidon2"},
                 .difficulty_multiplier = difficulty_in_hashes,
                 .is_big_endian = true,
                 .last_nonce = UINT64_MAX,
                 .flags = {{"--nonce", "HEX", "The nonce, of 64 bytes"}}}) {}

std::unique_ptr<Verifier> Quantus::verifier(const kernels::Setup& /*setup*/) const {
    return std::make_unique<HashVerifier>();
}

/// No block of the main network is at hand, so this is a share. Its neighbours lie on two lines.
KnownAnswer Quantus::known_answer() const {
    return {.position = {Input{.mining_hash = {0x59, 0x72, 0x03}}.packed(), kernels::quantus::points_on_line},
            .target = Target::from_compact(0x1f00ffff),
            .nonces_tested = 1000};
}

Bytes Quantus::random_input(std::mt19937& random, uint32_t /*height*/) const {
    Input input;
    fill_randomly(input.mining_hash, random);
    fill_randomly(input.nonce, random);
    return input.packed();
}

/// A scan counts up from `--nonce`, or else from zero.
Position Quantus::read_position(const Arguments& arguments, std::optional<uint64_t> offset) const {
    Input input{.walk = Walk::counting};
    if (arguments.data.size() != input.mining_hash.size()) {
        throw std::invalid_argument(
            formatted("{} takes a mining hash of 32 bytes, and this has {}", name, arguments.data.size()));
    }
    std::ranges::copy(arguments.data, input.mining_hash.begin());
    const auto given = arguments.flags.find("--nonce");
    if (given != arguments.flags.end()) {
        input.nonce = number_of_64_bytes("--nonce", given->second);
    } else if (!offset) {
        throw std::invalid_argument(formatted("--nonce: {} needs it", name));
    }
    input.nonce = plus(input.nonce, offset.value_or(0));
    return {input.packed(), load_be<uint32_t>(&input.nonce[input.nonce.size() - 4])};
}

Target Quantus::read_target(std::string_view hex) const {
    return Target(top_256_bits(number_of_64_bytes("--target", hex)));
}

/// A hash that equals its target does not pass.
bool Quantus::meets_whole_target(ByteView hash, std::string_view hex) const {
    return std::ranges::lexicographical_compare(hash, number_of_64_bytes("--target", hex));
}

std::string Quantus::hash_text(const Arguments& arguments) const {
    const auto [input, number] = read_position(arguments, std::nullopt);
    return to_hex(HashVerifier().hash(input, {number}).data);
}

std::string Quantus::nonce_text(const Position& position) const {
    return to_hex(Input::at(position.input, position.nonce).nonce);
}

}  // namespace adit::algo::quantus
