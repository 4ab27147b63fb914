#pragma once

#include "algo/autolykos/algorithm.hpp"
#include "pool/job.hpp"

namespace adit::algo::autolykos {

/// The extranonce is the upper half of the nonce.
struct Job final : pool::Job {
    Bytes input(ByteView extranonce2) const override {
        Bytes nonce = extranonce.prefix;
        append(nonce, extranonce2);
        nonce.resize(sizeof(uint64_t));
        return dag::Input{message, load_be<uint64_t>(nonce.data()), height | is_from_pool}.packed();
    }

    Hash256 message{};
};

}  // namespace adit::algo::autolykos
