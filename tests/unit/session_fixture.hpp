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
        settings_.algorithm = &algo::find_algorithm(algorithm);
        connect();
    }

    void connect() {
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
                .on_failure = [this](const std::string& reason) { failure_ = reason; }},
            now_, settings_.dialect);
        session_->opened("");
    }

    void feed(const std::string& line) { session_->received(line + "\n", now_); }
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
    std::string failure_;
};

}  // namespace adit::test
