// The first line is an algorithm's name and one of its dialects, and the rest is what a pool sends.
#include <nlohmann/json.hpp>

#include "fuzz/fuzz.hpp"
#include "platform/format.hpp"
#include "pool/stratum_session.hpp"
#include "rig/work/work_source.hpp"

using namespace adit;

void fuzz(std::string_view input) {
    const std::string_view first_line = input.substr(0, input.find('\n'));
    pool::Settings settings{.endpoint = {"pool.example", 3333, false}, .user = "me", .password = "hunter2"};
    const pool::DialectEntry* dialect = nullptr;
    for (const algo::Algorithm* algorithm : algo::all()) {
        for (const pool::DialectEntry& entry : algorithm->dialects()) {
            if (first_line == formatted("{} {}", algorithm->name, entry.name))
                std::tie(settings.algorithm, dialect) = std::pair(algorithm, &entry);
        }
    }
    if (dialect == nullptr) return;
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
         .on_failure = check_text,
         .rate_report = [] { return pool::RateReport{1e6}; }},
        now, *dialect);
    session.opened("");

    const size_t input_size = settings.algorithm->known_answer().position.input.size();
    rig::WorkSource source(0);
    for_each_line(input.substr(first_line.size()), [&](std::string_view line) {
        session.received(std::string(line) + '\n', now);
        session.tick(now += std::chrono::seconds(1));
        if (!job) return;
        if (const auto task = source.next(job, 1 << 16)) {
            require(task->work.input.size() == input_size);
            session.submit({.job = job, .extranonce2 = task->extranonce2}, now);
        }
        job.reset();
    });
    session.closed("it closed the connection", now);
}
