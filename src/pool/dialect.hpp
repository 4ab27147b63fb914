// A dialect is one kind of stratum: its handshake, its method names, and the fields of its jobs and shares.
// Lines, limits, timeouts, live jobs and redirects are the session's.
#pragma once

#include <functional>

#include "pool/job.hpp"
#include "pool/json_fields.hpp"
#include "pool/settings.hpp"

namespace adit::pool {

/// Thrown for a message that cannot be used. The session warns once, and goes on.
struct BadMessage {
    std::string_view problem;  ///< Such as "a job with a bad id". A literal, so there are only so many.
};

/// Thrown to end the connection.
struct PoolFailure {
    std::string reason;
};

template <class Value>
Value or_ignore(std::optional<Value> value, std::string_view problem) {
    if (!value) throw BadMessage{problem};
    return *std::move(value);
}

// These two throw a BadMessage.
std::string read_job_id(const Json& id);
bool read_clean_flag(const Json& flag);

// NOLINTNEXTLINE(bugprone-exception-escape): the library's destructor may allocate
struct Reply {
    std::optional<uint64_t> id;
    Json result;
    bool success = false;     ///< The result says yes, and there is no error.
    bool is_refusal = false;  ///< There is an error, or the result is false.
    bool is_unknown_method = false;
    std::string reason;  ///< The pool's own words, not yet safe to show.

    static Reply from_json_rpc(const Json& message);
};

struct RateReport {
    double rate = 0;
    pow::Hash256 rig_id{};  ///< Random. A pool adds up the last reports of each id.
};

/// What a dialect may ask of the session that it is part of.
class Session {
public:
    using OnReply = std::function<void(const Reply&)>;

    virtual ~Session() = default;

    virtual const Settings& settings() const = 0;
    virtual const platform::Endpoint& endpoint() const = 0;

    /// Gives the message an id, and sends it.
    virtual void request(Json message, OnReply on_reply) = 0;
    virtual void send(const Json& message) = 0;

    /// To a request or a share.
    virtual void got_reply(const Reply& reply) = 0;

    /// Jobs wait for this.
    virtual void logged_in() = 0;

    /// The session fills in its algorithm, extranonce and target. `target` is one that came with the job.
    virtual void got_job(std::unique_ptr<Job> job, const std::optional<pow::Target>& target) = 0;

    /// Voids all jobs, so the cards idle. The pool has as long for another as it had for its first.
    virtual void withdraw_jobs() = 0;

    // These three hold from the next job on.
    virtual void set_extranonce(const Extranonce& extranonce) = 0;
    virtual void set_target(const pow::Target& target) = 0;
    virtual void set_difficulty(double difficulty) = 0;

    /// An empty host and a port of 0 stay as they are.
    virtual void redirect(const std::string& host, uint16_t port, double wait_s,
                          const std::string& resume_id) = 0;
    virtual void show_message(const std::string& words) = 0;

    /// `topic` is a literal.
    virtual void warn_once(std::string_view topic, const std::string& text) = 0;

    /// A pool's words, made safe for a warning or a failure.
    virtual std::string quoted(std::string_view words) const = 0;
};

/// Lives for one connection.
class Dialect {
public:
    explicit Dialect(Session& session) : session_(session) {}
    Dialect(const Dialect&) = delete;
    Dialect& operator=(const Dialect&) = delete;
    virtual ~Dialect() = default;

    /// Starts the handshake. `resume_id` is that of a redirect, or empty.
    virtual void open(const std::string& resume_id) = 0;

    /// Takes it for JSON-RPC: a call, or a reply.
    virtual void read(const Json& message);

    // The session gives these their ids. A dialect that returns nothing has no such message.
    virtual Json submit(const Share& share) const = 0;
    virtual std::optional<Json> rate_report(const RateReport& /*report*/) const { return std::nullopt; }
    /// For when the miner has sent nothing for a minute.
    virtual std::optional<Json> keep_alive() const { return std::nullopt; }

protected:
    /// Knows the calls that are the same in all dialects: `client.*` and `mining.ping`.
    virtual void read_call(const std::string& method, const Json& message);

    /// Throws a PoolFailure unless the reply says yes.
    void check_login(const Reply& reply) const;

    Session& session_;
    std::string resume_id_;  ///< yiimp wants it back after a redirect.
};

struct DialectEntry {
    std::string_view name;  ///< As the pool's key `dialect` takes it.
    std::unique_ptr<Dialect> (*make)(Session&);

    template <class Implementation>
    static constexpr DialectEntry of(std::string_view name) noexcept {
        return {name, [](Session& session) -> std::unique_ptr<Dialect> {
                    return std::make_unique<Implementation>(session);
                }};
    }
};

}  // namespace adit::pool
