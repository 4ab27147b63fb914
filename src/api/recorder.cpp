#include "api/recorder.hpp"

#include <ctime>

#include "platform/format.hpp"

namespace adit::api {
namespace {

constexpr Duration sample_period = std::chrono::seconds(WeekHistory::sample_s);
/// Seldom, since a rig's disk is a USB stick.
constexpr Duration history_save_period = std::chrono::minutes(15);

}  // namespace

Recorder::Recorder(const platform::StateFolder& state, std::function<rig::Snapshot()> snapshot,
                   const rig::IncidentLog& incidents)
    : snapshot_(std::move(snapshot)),
      incidents_(incidents),
      day_file_(state, "history"),
      week_file_(state, "history-week"),
      recent_file_(state, "history-recent"),
      sample_timer_(state.loop, [this] { sample(); }),
      save_timer_(state.loop, [this] { save(false); }) {
    day_file_.load([this](const std::string& text) { history_.rig_day() = History(text); });
    for (const platform::StateFile* part : {&week_file_, &recent_file_})
        part->load([this](const std::string& text) { history_.read(text); });
    history_.add_stops(incidents_.all(), std::time(nullptr));
    sample_timer_.start(sample_period, sample_period);
    save_timer_.start(history_save_period, history_save_period);
}

std::optional<std::string> Recorder::json(std::string_view path) {
    if (const auto made = answers_.find(path); made != answers_.end()) return made->second;
    std::optional<std::string> answer = make_json(path);
    if (answer) answers_.emplace(path, *answer);
    return answer;
}

std::optional<std::string> Recorder::make_json(std::string_view path) {
    using Span = WeekHistory::Span;
    const int64_t now = std::time(nullptr);
    if (path == "/history") return history_.rig_day().json(now);
    for (const auto& [start, span] : {std::pair{"/history/day", Span::day}, {"/history/week", Span::week}}) {
        if (!path.starts_with(start)) continue;
        if (path == start) return history_.rig_json(span, now);
        for (const rig::DeviceSnapshot& card : snapshot_().devices) {
            if (path == formatted("{}/{}", start, card.index)) return history_.card_json(card, span, now);
        }
    }
    return std::nullopt;
}

/// The rig's day is brought up to date at the end as well, since 0.1.0 reads no other file.
void Recorder::save(bool is_last) {
    WeekHistory::Stored due = history_.take_stored();
    if (due.recent) recent_file_.save(std::move(due.recent));
    if (due.whole || is_last) day_file_.save(history_.rig_day().stored_json(std::time(nullptr)));
    if (due.whole) week_file_.save(std::move(due.whole));
}

void Recorder::sample() {
    const int64_t now = std::time(nullptr);
    history_.add(snapshot_(), now);
    // The end of the last stop moves when the clock is set.
    history_.add_stops(incidents_.all(), now);
    answers_.clear();
}

}  // namespace adit::api
