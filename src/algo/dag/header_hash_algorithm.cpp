#include "algo/dag/header_hash_algorithm.hpp"

#include "platform/format.hpp"

namespace adit::algo::dag {

HeaderHashAlgorithm::HeaderHashAlgorithm(AlgorithmInfo info, std::string_view known_block)
    : Algorithm(std::move(info)), known_block_(known_block) {
    is_big_endian = true;
    last_nonce = UINT64_MAX;
    flags = {{"--nonce", "N", "The nonce, where the input is a header's hash"}};
    needs_much_memory = true;
}

KnownAnswer HeaderHashAlgorithm::known_answer() const {
    const Bytes input = from_hex(known_block_).value();
    // A header's hash does not show its target, but no real block's is easier than this.
    return {.position = {input, static_cast<uint32_t>(Input::unpacked(input).nonce)},
            .target = Target::from_compact(0x1d00ffff),
            .nonces_tested = 100};
}

Bytes HeaderHashAlgorithm::random_input(std::mt19937& random, uint32_t height) const {
    Input input = Input::unpacked(Algorithm::random_input(random, height));
    input.height = height;
    return input.packed();
}

Position HeaderHashAlgorithm::read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const {
    Input input{.height = arguments.height};
    if (arguments.data.size() != input.header_hash.size()) {
        throw std::invalid_argument(
            formatted("{} takes a header's hash of 32 bytes, and this has {}", name, arguments.data.size()));
    }
    std::ranges::copy(arguments.data, input.header_hash.begin());
    input.nonce = nonce_argument(*this, arguments, nonce);
    return {input.packed(), static_cast<uint32_t>(input.nonce)};
}

std::string HeaderHashAlgorithm::nonce_text(const Position& position) const {
    return std::to_string(Input::unpacked(position.input).with_lower_nonce(position.nonce).nonce);
}

}  // namespace adit::algo::dag
