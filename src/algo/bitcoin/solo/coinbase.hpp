// These set a job's coinbase around its extranonce, and throw a Fault where that cannot be done.
#pragma once

#include "algo/bitcoin/solo/block.hpp"

namespace adit::algo::bitcoin::solo {

/// The extranonce starts with so many random bytes, which keep rigs that mine to one address apart.
inline constexpr size_t extranonce_prefix_bytes = 4;

struct Payment {
    std::string address;  ///< Counts only while the script is empty.
    pow::Bytes script;
    uint64_t amount = 0;
};

/// What a template asks of the coinbase.
struct CoinbaseOrder {
    uint32_t height = 0;
    uint64_t value = 0;  ///< The payees are paid out of it.
    pow::Bytes script_extra;
    std::vector<Payment> payees;
    pow::Bytes witness_commitment;
    pow::Bytes payload;  ///< Of Dash's special transaction.
};

void write_coinbase(Job& job, const CoinbaseOrder& order, const pow::Bytes& own_script);

/// Takes one that the node has made. Only with `may_append` does it get an extranonce.
void adopt_coinbase(Job& job, BlockBody& body, pow::Bytes transaction, bool may_append);

/// The start of a coinbase's script (BIP 34).
pow::Bytes height_push(uint32_t height);

}  // namespace adit::algo::bitcoin::solo
