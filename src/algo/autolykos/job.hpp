#pragma once

#include "algo/autolykos/algorithm.hpp"
#include "pool/job.hpp"

namespace adit::algo::autolykos {

/// The extranonce is the upper half of the nonce.
struct Job final : pool::Job {
    Bytes input(ByteView extranonce2) const override {
        return dag::Input{message, extranonce.first_nonce(extranonce2), height | is_from_pool}.packed();
    }

    Hash256 message{};
};

}  // namespace adit::algo::autolykos
