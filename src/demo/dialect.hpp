// The pool's side of a dialect, for `adit demo`. It shares no wire code with the miner's.
#pragma once

#include <nlohmann/json.hpp>
#include <variant>

#include "pool/job.hpp"

namespace adit::demo {

using Json = nlohmann::json;

/// A share's hash, or why it has none.
using Judgement = std::variant<pow::Hash256, std::string>;

inline constexpr const char* malformed = "malformed share";

/// What reads a request may throw the JSON library's exceptions.
class Dialect {
public:
    virtual ~Dialect() = default;

    /// With its extranonce. The pool fills in its id, algorithm and target. Jobs are numbered from 0.
    virtual std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const = 0;
    virtual std::vector<Json> announce(const pool::Job& job, bool target_is_new) const = 0;

    /// Whether jobs are to follow it.
    virtual bool is_login(const Json& request) const = 0;
    /// Nothing unless the request is a share.
    virtual std::optional<std::string> job_id_of(const Json& request) const = 0;
    virtual Judgement hash_share(const pool::Job& job, const Json& request) const = 0;

    /// To any request. `refusal` is empty unless it is a bad share.
    virtual Json reply(const Json& request, const std::string& refusal) const = 0;
};

/// Subscribe, authorize and the `mining.*` calls.
class StandardDialect : public Dialect {
public:
    enum class Retarget { by_difficulty, by_target };

    /// The pool's part of each extranonce.
    static pow::Bytes prefix() { return {0xad, 0x17}; }

    /// `subscription` is the result of `mining.subscribe`.
    StandardDialect(Json subscription, Retarget retarget)
        : subscription_(std::move(subscription)), retarget_(retarget) {}

    std::vector<Json> announce(const pool::Job& job, bool target_is_new) const final;
    bool is_login(const Json& request) const final { return request.at("method") == "mining.authorize"; }
    std::optional<std::string> job_id_of(const Json& request) const final;
    Judgement hash_share(const pool::Job& job, const Json& request) const final;
    Json reply(const Json& request, const std::string& refusal) const final;

protected:
    virtual Json notify_parameters(const pool::Job& job) const = 0;
    /// For all parameters of `mining.submit`.
    virtual Judgement hash_submitted(const pool::Job& job,
                                     const std::vector<std::string>& parameters) const = 0;

private:
    Json subscription_;
    Retarget retarget_;
};

}  // namespace adit::demo
