#include "rig/watchdog/fault_detector.hpp"

#include <utility>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::rig {
namespace {

constexpr Duration wrong_span = std::chrono::seconds(60);

/// A healthy card gives about one result a second, whatever the pool's difficulty.
constexpr Duration longest_without_result = std::chrono::minutes(3);

/// Where solutions are rarer, a card gets the time for so many. Chance gives none once in 10^13.
constexpr double most_solutions_missed = 30;

/// A card is slow when it has been so in this many windows in a row.
constexpr int windows = 4;

/// The usual rate follows over some twenty windows, so that a summer's day is no fault.
constexpr double window_weight = 0.05;

}  // namespace

std::optional<Fault> FaultDetector::judge(const Sample& sample, const config::Watchdog& limits) {
    if (sample.run_id != last_.run_id || sample.algorithm != last_.algorithm) {
        window_start_.reset();
        slow_windows_ = 0;
        last_verified_ = sample.reading;
    }
    const std::optional<Fault> fault = judge_results(sample, limits);
    last_ = sample;
    return fault ? fault : judge_rate(sample, limits);
}

std::optional<Fault> FaultDetector::judge_results(const Sample& sample, const config::Watchdog& limits) {
    const Instant now = sample.reading.at;
    while (!wrong_at_.empty() && now - wrong_at_.front() > wrong_span) wrong_at_.pop_front();
    wrong_at_.insert(wrong_at_.end(), std::min<uint64_t>(sample.wrong - last_.wrong, limits.wrong_results),
                     now);
    if (wrong_at_.size() >= limits.wrong_results) {
        wrong_at_.clear();
        return Fault{Fault::Kind::wrong, formatted("{} wrong results in 60 s", limits.wrong_results)};
    }
    if (sample.verified != last_.verified) last_verified_ = sample.reading;
    if (now - last_verified_.at < longest_without_result) return std::nullopt;
    const algo::Algorithm& algorithm = *sample.algorithm;
    const auto work = static_cast<double>(sample.reading.hashes - last_verified_.hashes);
    if (algorithm.is_solver() && !algorithm.rate_counts_solutions &&
        work * algorithm.solutions_per_nonce < most_solutions_missed)
        return std::nullopt;
    const Duration time =
        std::chrono::floor<std::chrono::minutes>(now - std::exchange(last_verified_, sample.reading).at);
    return Fault{Fault::Kind::wrong,
                 "it finishes batches, but has found no valid result for " + platform::duration_text(time)};
}

std::optional<Fault> FaultDetector::judge_rate(const Sample& sample, const config::Watchdog& limits) {
    if (!window_start_) window_start_ = sample.reading;
    if (sample.reading.at - window_start_->at < limits.slow / windows) return std::nullopt;
    const double rate = rate_between(*std::exchange(window_start_, sample.reading), sample.reading);

    double& usual = usual_rates_.try_emplace(sample.algorithm, rate).first->second;
    if (rate >= usual * limits.slow_percent / 100) {
        usual += (rate - usual) * (rate > usual ? 0.5 : window_weight);
        slow_windows_ = 0;
        return std::nullopt;
    }
    if (++slow_windows_ < windows) return std::nullopt;
    slow_windows_ = 0;
    const std::string_view unit = sample.algorithm->unit;
    return Fault{Fault::Kind::slow,
                 formatted("it has run at {} for {}, and usually runs at {}", platform::rate_text(rate, unit),
                           platform::duration_text(limits.slow), platform::rate_text(usual, unit))};
}

void FaultDetector::forget_usual_rates() {
    usual_rates_.clear();
    window_start_.reset();
    slow_windows_ = 0;
}

}  // namespace adit::rig
