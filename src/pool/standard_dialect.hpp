#pragma once

#include "pool/dialect.hpp"

namespace adit::pool {

/// Subscribe, authorize and the `mining.*` calls. Most dialects differ only in their jobs and shares.
class StandardDialect : public Dialect {
public:
    using Dialect::Dialect;

    void open(const std::string& resume_id) final;
    Json submit(const Share& share) const final;

protected:
    virtual Json subscribe_parameters(const std::string& resume_id) const = 0;

    /// The user and the password.
    virtual Json authorize_parameters() const;

    /// The first parameter of a share: the user.
    virtual std::string submitter() const { return session_.settings().user; }

    /// From a subscription or from `mining.set_extranonce`.
    virtual std::optional<Extranonce> read_extranonce(const Json& prefix, const Json& size) const = 0;

    /// False if it is of no use. The extranonce follows the first element.
    virtual bool read_subscription(const Json& result);

    /// Gives the session a job.
    virtual void read_notify(const Json& parameters) = 0;

    /// Those after the submitter and the job's id.
    virtual std::vector<std::string> submit_parameters(const Share& share) const = 0;

    void read_call(const std::string& method, const Json& message) override;

private:
    void authorize();
};

}  // namespace adit::pool
