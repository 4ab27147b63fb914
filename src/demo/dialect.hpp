// The pool's side of the dialects of stratum. It shares no wire code with the miner's.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <variant>

#include "pool/job.hpp"

namespace adit::demo {

/// A share's hash, or why it has none.
using Judgement = std::variant<pow::Hash256, std::string>;

struct Dialect {
    pool::Extranonce extranonce;
    nlohmann::json subscription;
    /// The method and parameters that set the job's target.
    std::pair<const char*, nlohmann::json> (*target_call)(const pool::Job& job);
    nlohmann::json (*notify_parameters)(const pool::Job& job);
    /// For the parameters of `mining.submit`.
    std::function<Judgement(const pool::Job& job, const std::vector<std::string>& parameters)> hash_share;
};

Dialect dialect_for(const algo::Algorithm& algorithm);

// For the files of the dialects:

inline constexpr const char* malformed = "malformed share";

std::pair<const char*, nlohmann::json> set_difficulty(const pool::Job& job);
std::pair<const char*, nlohmann::json> set_target(const pool::Job& job);
Dialect dag_dialect(const pow::dag::Rule& rule, const pow::Bytes& prefix);

}  // namespace adit::demo
