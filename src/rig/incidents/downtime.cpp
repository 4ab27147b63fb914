#include "rig/incidents/downtime.hpp"

#include <cmath>
#include <ctime>

#include "platform/files.hpp"
#include "platform/json.hpp"
#include "rig/alerts/sender.hpp"

namespace adit::rig {
namespace {

constexpr Duration check_period = std::chrono::seconds(5);

/// Signs of life come with each check in a young run, and then seldom, since a rig's disk is a USB stick.
constexpr Duration young_run = std::chrono::seconds(30);
constexpr Duration alive_gap = std::chrono::minutes(10);

constexpr Duration time_to_set_the_clock = std::chrono::hours(1);

/// A signal leaves 1.7 s, of which the workers may take one.
constexpr Duration time_for_last_alerts = std::chrono::milliseconds(600);

struct LastRun {
    bool running = false;
    std::string boot;
    int64_t alive_at = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastRun, running, boot, alive_at)

}  // namespace

Downtime::Downtime(const platform::StateFolder& state, IncidentLog& incidents,
                   std::optional<int64_t> last_seen_alive)
    : incidents_(incidents),
      boot_(platform::boot_id()),
      file_(state, "last-run"),
      timer_(state.loop, [this] { check(); }),
      start_time_(std::time(nullptr)) {
    LastRun last;
    file_.load([&](const std::string& text) { last = nlohmann::json::parse(text); });
    const bool same_boot = last.boot == boot_;
    if (same_boot) last.alive_at = std::max(last.alive_at, last_seen_alive.value_or(0));

    const std::map<IncidentLog::Id, Incident> left_open = incidents_.ongoing();
    for (const auto& [id, incident] : left_open) last.alive_at = std::max(last.alive_at, incident.last_time);
    for (const auto& [id, incident] : left_open) {
        if (incident.kind == "stop") {
            outage_ = id;
        } else {
            incidents_.end_at(id, last.alive_at);
        }
    }
    if (last.running && !outage_) {
        outage_ = incidents_.begin_at(
            {"crash", "rig",
             same_boot ? "the miner crashed, or was killed" : "it lost power, hung, or was reset"},
            last.alive_at);
        crash_time_ = last.alive_at;
    }
    if (outage_) incidents_.end_at(*outage_, start_time_);
    if (same_boot) outage_.reset();
    note_alive(true);
    timer_.start(check_period, check_period);
}

void Downtime::check() {
    const Instant now = Clock::now();
    if (follow_the_clock() || now - started_at_ < young_run || now - noted_at_ >= alive_gap) note_alive(true);
}

/// True if the clock has been set since the last call.
bool Downtime::follow_the_clock() {
    const Duration uptime = Clock::now() - started_at_;
    const int64_t start_time = std::time(nullptr) - std::lround(to_seconds(uptime));
    if (std::abs(start_time - start_time_) <= 2) return false;
    start_time_ = start_time;
    if (!outage_ || uptime >= time_to_set_the_clock) return true;
    incidents_.end_at(*outage_, start_time_);
    if (crash_time_) incidents_.alerts().backdate_crash(std::difftime(std::time(nullptr), *crash_time_));
    return true;
}

void Downtime::note_alive(bool running) {
    noted_at_ = Clock::now();
    file_.save(platform::json_line(LastRun{running, boot_, std::time(nullptr)}) + '\n');
}

void Downtime::stop(const std::string& why) {
    timer_.stop();
    follow_the_clock();
    note_alive(false);
    incidents_.begin({"stop", "rig", "the miner stopped, as " + why, std::nullopt});
    incidents_.flush();
    file_.flush();
    incidents_.alerts().finish(time_for_last_alerts);
}

void report_failure(const std::string& state_dir, const config::Config& config, const std::string& why) {
    constexpr Duration longest_wait = std::chrono::seconds(5);
    constexpr int64_t least_gap_s = 300;

    platform::Loop loop;
    platform::StateFolder state{loop, state_dir};
    IncidentLog incidents(state, config);
    const std::string text = "the miner cannot go on: " + why;
    // A service is started again every few seconds, and must not write each time.
    const auto is_recent = [&](const Incident& incident) {
        return incident.text == text && std::abs(std::time(nullptr) - incident.last_time) < least_gap_s;
    };
    if (std::ranges::any_of(incidents.all(), is_recent)) return;
    incidents.report(
        {.kind = "failure", .subject = "rig", .text = text, .level = std::nullopt, .stops_rig = true});
    incidents.flush();
    incidents.alerts().finish(longest_wait);
}

}  // namespace adit::rig
