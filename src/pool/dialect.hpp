#pragma once

#include "pool/json_fields.hpp"
#include "pool/stratum_messages.hpp"

namespace adit::pool::stratum {

inline constexpr size_t max_job_id_bytes = 256;

/// The messages in which the kinds of stratum differ.
struct Dialect {
    /// Null for eth-proxy, which has no subscription, and sends its jobs as results.
    Json (*subscribe_parameters)(const platform::Endpoint& endpoint, const std::string& resume_id);
    std::string (*read_resume_id)(const Json& first_of_result);
    std::optional<Extranonce> (*read_extranonce)(const Json& prefix, const Json& size);
    Message (*read_notify)(const Json& parameters);
    std::vector<std::string> (*submit_parameters)(const std::string& user, const Share& share);
    /// Null where there is no `mining.set_target`.
    std::optional<pow::Target> (*read_target)(std::string_view hex) = nullptr;
};

extern const Dialect bitcoin_dialect;
extern const Dialect zip301_dialect;
extern const Dialect kawpow_dialect;
extern const Dialect ethereum_dialect;
extern const Dialect eth_proxy_dialect;

}  // namespace adit::pool::stratum
