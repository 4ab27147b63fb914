#pragma once

#include "algo/fishhash/header.hpp"
#include "platform/format.hpp"
#include "pool/job.hpp"

namespace adit::algo::fishhash {

/// The extranonce is the upper half of the nonce.
struct Job final : pool::Job {
    Job(Coin own_coin, Bytes own_header) : coin(own_coin), header(std::move(own_header)) {}

    /// For one that this family has made.
    static const Job& of(const pool::Job& job) { return dynamic_cast<const Job&>(job); }

    Bytes input(ByteView extranonce2) const override {
        return with_nonce(coin, header, extranonce.first_nonce(extranonce2));
    }

    Coin coin;
    Bytes header;
};

/// Both dialects send the whole nonce, as 16 digits.
inline std::string nonce_digits(const pool::Share& share) {
    const Job& job = Job::of(*share.job);
    return formatted("{:016x}", whole_nonce(job.coin, job.input(share.extranonce2), share.nonce));
}

}  // namespace adit::algo::fishhash
