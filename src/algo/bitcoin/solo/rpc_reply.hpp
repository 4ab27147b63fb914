// A node's reply as JSON-RPC. Holds no state, and so can run on any thread.
#pragma once

#include "algo/bitcoin/solo/fault.hpp"
#include "algo/bitcoin/solo/names.hpp"
#include "pool/json_fields.hpp"
#include "pool/secrets.hpp"

namespace adit::algo::bitcoin::solo {

inline constexpr size_t max_reply_bytes = size_t{64} << 20;

/// Throws a Fault for all but a result. No text of it holds a secret.
Json read_result(std::string_view method, long http_status, const std::string& body, const Secrets& secrets);

}  // namespace adit::algo::bitcoin::solo
