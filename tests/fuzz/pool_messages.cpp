// The first byte chooses the algorithm, and the rest is what a pool sends.
#include <nlohmann/json.hpp>

#include "fuzz/fuzz.hpp"
#include "pool/stratum_session.hpp"
#include "rig/work/work_source.hpp"

using namespace adit;

void fuzz(std::string_view input) {
    if (input.empty()) return;
    constexpr std::array names = {"sha256d", "heavy",   "gostcoin", "equihash_144_5",
                                  "kawpow",  "etchash", "ethash"};
    pool::Settings settings{.endpoint = {"pool.example", 3333, false}, .user = "me", .password = "hunter2"};
    settings.algorithm = &algo::find_algorithm(names[static_cast<uint8_t>(input[0]) % names.size()]);
    const pool::Timeouts timeouts;

    pool::JobPointer job;
    const auto check_text = [](const std::string& text) {
        require(text.find("hunter2") == std::string::npos && text.size() < 1000);
        require(std::ranges::none_of(text, [](unsigned char c) { return c < ' '; }));
    };
    const auto check_line = [](std::string_view line) {
        require(line.find('\n') == line.size() - 1 && nlohmann::json::accept(line));
    };
    const auto check_redirect = [&](const pool::Redirect& redirect) {
        require(redirect.endpoint.host == settings.endpoint.host);
    };
    Instant now;
    pool::StratumSession session(
        settings, timeouts, settings.endpoint,
        {.send = check_line,
         .on_job = [&](const pool::JobPointer& next) { job = next; },
         .on_verdict = [&](const pool::Verdict& verdict) { check_text(verdict.reason); },
         .on_message = check_text,
         .on_warning = check_text,
         .on_redirect = check_redirect,
         .on_failure = check_text},
        now, settings.algorithm->name == "ethash" ? pool::EtchashDialect::eth_proxy : settings.dialect);
    session.opened("");

    rig::WorkSource source(0);
    for_each_line(input.substr(1), [&](std::string_view line) {
        session.received(std::string(line) + '\n', now);
        session.check_timeouts(now += std::chrono::seconds(1));
        if (!job) return;
        if (const auto task = source.next(job, 1 << 16)) {
            require(task->work.header.size() == settings.algorithm->header_size());
            session.submit({.job = job, .extranonce2 = task->extranonce2}, now);
        }
        job.reset();
    });
}
