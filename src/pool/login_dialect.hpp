#pragma once

#include "pool/dialect.hpp"

namespace adit::pool {

/// `login`, `job`, `submit` and `keepalived`, with objects for parameters, as Monero's pools began it. Each
/// job brings its own target, and the pool's part of the nonce.
class LoginDialect : public Dialect {
public:
    static constexpr std::string_view name = "login";

    using Dialect::Dialect;

    void open(const std::string& resume_id) final;
    Json submit(const Share& share) const final;
    std::optional<Json> keep_alive() const final;

protected:
    struct JobAndTarget {
        std::unique_ptr<Job> job;
        pow::Target target;
    };

    /// The member of a job that has the start of the nonce.
    virtual const char* prefix_member() const = 0;
    /// Throws a BadMessage for one that leaves too little of the nonce.
    virtual Extranonce extranonce_after(pow::Bytes prefix) const = 0;

    /// All but its id and extranonce. Throws a BadMessage.
    virtual JobAndTarget read_job(const Json& fields) = 0;

    /// Those besides the ids of the login and the job.
    virtual Json share_fields(const Share& share) const = 0;

private:
    void read_call(const std::string& method, const Json& message) final;
    void take_job(const Json& fields, const Json& clean_flag);

    Json login_id_;
};

}  // namespace adit::pool
