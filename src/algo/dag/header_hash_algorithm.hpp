#pragma once

#include "algo/algorithm.hpp"
#include "algo/dag/reference/input.hpp"

namespace adit::algo::dag {

/// Its input is a packed `Input`, and its hashes are big-endian. `info` must give the last height.
class HeaderHashAlgorithm : public Algorithm {
public:
    /// `known_block` is a packed input in hex.
    HeaderHashAlgorithm(AlgorithmInfo info, std::string_view known_block);

    KnownAnswer known_answer() const override;
    Bytes random_input(std::mt19937& random, uint32_t height) const final;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const final;
    std::string nonce_text(const Position& position) const final;

private:
    std::string_view known_block_;
};

}  // namespace adit::algo::dag
