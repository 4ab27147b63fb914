#include "algo/quantus/input.hpp"

#include "primitives/header.cuh"

namespace adit::algo::quantus {

Bytes Input::packed() const {
    Bytes bytes(mining_hash.begin(), mining_hash.end());
    append(bytes, nonce);
    append(bytes, std::array<uint8_t, 4>{walk});
    return bytes;
}

Input Input::at(ByteView packed, uint32_t number) {
    const auto words = kernels::header_words<kernels::quantus::Input>(packed);
    Input input{.walk = kernels::quantus::walk_of(words)};
    std::ranges::copy(packed.first(input.mining_hash.size()), input.mining_hash.begin());
    std::ranges::copy(packed.subspan(input.mining_hash.size(), input.nonce.size()), input.nonce.begin());
    const kernels::quantus::Tail tail = kernels::quantus::tail_of(words, number);
    for (size_t i = 0; i < tail.size(); ++i)
        store_le(&input.nonce[sizeof(Nonce) - sizeof tail + 4 * i], tail[i]);
    return input;
}

}  // namespace adit::algo::quantus
