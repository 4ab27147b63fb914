// Stratum on the wire: lines in, typed messages out, and the reverse. Holds no state.
#pragma once

#include <optional>
#include <variant>

#include "platform/endpoint.hpp"
#include "pool/job.hpp"
#include "pool/settings.hpp"

namespace adit::pool::stratum {

inline constexpr size_t max_line_bytes = size_t{256} * 1024;

struct Subscription {
    Extranonce extranonce;
    std::string resume_id;  ///< yiimp wants it back after a redirect.
};

struct Reply {
    uint64_t id = 0;
    bool success = false;  ///< The result is true and there is no error.
    std::string reason;
    std::optional<Subscription> subscription;  ///< If the result has that shape.
};

/// With only the members that `mining.notify` gives.
struct Notify {
    Job job;
    std::optional<uint16_t> reward;  ///< These two mean something only where the header has a vote.
    std::optional<uint16_t> max_vote;
    std::string parameter_set;  ///< For Equihash, such as "144_5". It and the personalisation may be empty.
    pow::Hash256 seed{};        ///< These three are for KawPow and Etchash.
    std::optional<uint64_t> height;
    std::optional<pow::Target> target;
};

struct SetTarget {
    pow::Target target;
};

struct SetDifficulty {
    double difficulty = 0;
};

struct SetExtranonce {
    Extranonce extranonce;
};

struct Reconnect {
    std::string host;   ///< Empty for the same one.
    uint16_t port = 0;  ///< 0 for the same one.
    double wait_s = 0;
};

struct ShowMessage {
    std::string text;
};

/// A call whose answer needs no state.
struct Question {
    std::string answer;
};

struct Nothing {};

struct Garbage {
    std::string_view problem;  ///< Always a literal, so there are only so many.
};

using Message = std::variant<Reply, Notify, SetTarget, SetDifficulty, SetExtranonce, Reconnect, ShowMessage,
                             Question, Nothing, Garbage>;

struct Dialect;

/// For Etchash, `automatic` is the one to try first.
const Dialect& dialect_of(const algo::Algorithm& algorithm,
                          EtchashDialect choice = EtchashDialect::automatic);
bool is_eth_proxy(const Dialect& dialect);

Message parse(std::string_view line, const Dialect& dialect);

/// These end in a line feed.
std::string request(uint64_t id, std::string_view method, const std::vector<std::string>& parameters);
std::string subscribe(uint64_t id, const Dialect& dialect, const platform::Endpoint& endpoint,
                      const std::string& resume_id);
std::string log_in(uint64_t id, const Dialect& dialect, const std::string& user, const std::string& password);
std::string submit(uint64_t id, const Dialect& dialect, const std::string& user, const Share& share);

}  // namespace adit::pool::stratum
