#pragma once

#include "algo/dag/stratum.hpp"
#include "pool/quirks.hpp"

namespace adit::algo::dag {

/// It has no subscription, and sends its jobs as results: [header, seed, target], and maybe a height.
class EthProxy : public pool::Dialect {
public:
    using Dialect::Dialect;

    void open(const std::string& resume_id) final;
    void read(const pool::Json& message) override;
    pool::Json submit(const pool::Share& share) const final;
    std::optional<pool::Json> rate_report(const pool::RateReport& report) const final;

protected:
    virtual uint32_t read_height(const pool::Json& work) const;

private:
    pool::Json call(std::string_view method, const std::vector<std::string>& parameters) const;
    pool::Json with_worker(pool::Json message) const;

    pool::quirks::Login login_ = pool::quirks::split_login(session_.settings().user);
};

/// EthereumStratum has it too.
pool::Json rate_request(const pool::RateReport& report);

}  // namespace adit::algo::dag
