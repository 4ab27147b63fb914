#pragma once

#include <gmock/gmock.h>

#include "pool/stratum_session.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

/// A session on a paused clock, with all that it has said.
class SessionFixture : public testing::Test {
protected:
    explicit SessionFixture(std::string_view algorithm) {
        settings_.endpoint = {"pool.example", 3333, false};
        settings_.user = "WALLET.rig";
        settings_.password = "hunter2";
        settings_.algorithm = &algo::find(algorithm);
        connect();
    }

    void connect(const pool::DialectEntry* dialect = nullptr) {
        pool::DialectMemory memory;
        pool::DialectChooser chooser(settings_, memory);
        sent_.clear();
        jobs_.clear();
        verdicts_.clear();
        failure_.clear();
        session_.emplace(
            settings_, timeouts_, settings_.endpoint,
            pool::StratumSession::Events{
                .send = [this](std::string_view line) { sent_.push_back(Json::parse(line)); },
                .on_job = [this](const pool::JobPointer& job) { jobs_.push_back(job); },
                .on_verdict = [this](const pool::Verdict& verdict) { verdicts_.push_back(verdict); },
                .on_message = [this](const std::string& text) { notices_.push_back(text); },
                .on_warning = [this](const std::string& text) { notices_.push_back(text); },
                .on_redirect = [this](const pool::Redirect& redirect) { redirect_ = redirect; },
                .on_failure = [this](const std::string& reason) { failure_ = reason; },
                .rate_report = [] { return pool::RateReport{4095}; },
                .on_rate_report_refused = [this](bool for_good) { reports_refused_.push_back(for_good); }},
            now_, dialect != nullptr ? *dialect : chooser.start_round(now_));
        session_->opened("");
    }

    void feed(const std::string& line) { session_->received(line + "\n", now_); }
    void wait(Duration time) { session_->tick(now_ += time); }
    void call(const std::string& method, const std::string& parameters) {
        feed(R"({"id":null,"method":")" + method + R"(","params":)" + parameters + "}");
    }

    pool::Settings settings_;
    pool::Timeouts timeouts_;
    Instant now_;
    std::optional<pool::StratumSession> session_;
    std::vector<Json> sent_;
    std::vector<pool::JobPointer> jobs_;
    std::vector<pool::Verdict> verdicts_;
    std::vector<std::string> notices_;
    std::optional<pool::Redirect> redirect_;
    std::vector<bool> reports_refused_;
    std::string failure_;
};

}  // namespace adit::test
