#include "rig/incidents/incident_log.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <utility>

#include "platform/text.hpp"
#include "rig/alerts/sender.hpp"

namespace adit::rig {
namespace {

constexpr size_t max_incident_text = 600;
constexpr Duration least_save_gap = std::chrono::seconds(5);

/// Notes, and a fault that repeats for weeks, must not wear out a USB stick.
constexpr Duration slow_save_gap = std::chrono::minutes(5);

/// A bad pool is tried at gaps of a quarter of an hour and more.
Duration repeat_span(const std::string& kind) {
    return std::chrono::minutes(kind == "pool" ? 60 : 10);
}

std::string shown(const std::string& text) {
    return platform::printable(text, max_incident_text);
}

bool is_repeat(const Incident& earlier, const Incident& later) {
    const auto topic = [](const Incident& incident) {
        return incident.topic.empty() ? incident.text : incident.topic;
    };
    return !later.is_note() && earlier.kind == later.kind && earlier.subject == later.subject &&
           topic(earlier) == topic(later) && !earlier.ongoing &&
           earlier.end_time.has_value() == later.ongoing;
}

double with_time(std::optional<double> seconds, Duration more) {
    return std::round(10 * (seconds.value_or(0) + to_seconds(more))) / 10;
}

}  // namespace

IncidentLog::IncidentLog(platform::StateFolder& state, const config::Config& config)
    : alerts_(std::make_unique<alerts::Sender>(state)),
      file_(state, incidents_file),
      details_file_(state, incident_details_file),
      save_timer_(state.loop, [this] { save(); }) {
    configure(config);
    state.on_finding = [this](const std::string& text) { report({"state", "state", text}); };
    state.on_written = [this, &loop = state.loop](const std::string& file,
                                                  const std::optional<std::string>& failure) {
        Condition& condition = unwritable_.try_emplace(file, loop, *this).first->second;
        failure ? condition.set({"state", "state", *failure + "; trying again"}) : condition.clear();
    };
    alerts_->load();
    load();
}

IncidentLog::~IncidentLog() {
    unwritable_.clear();
    save();
}

void IncidentLog::load() {
    std::vector<Incident> stored;
    file_.load([&](const std::string& text) { stored = parse_incidents(text); });
    details_file_.load([&](const std::string& text) { add_details(stored, text); });

    // What the loading itself has reported stays last.
    const auto first_new = entries_.begin();
    for (Incident& incident : stored) {
        const double age_s =
            std::abs(std::difftime(std::time(nullptr), incident.end_time.value_or(incident.last_time)));
        const Instant seen_at = Clock::now() - from_seconds(std::min(age_s, 1e6));
        entries_.insert(first_new, {++last_id_, std::move(incident), seen_at});
    }
}

void IncidentLog::configure(const config::Config& config) {
    rig_name_ = config.rig_name;
    alerts_->configure(config);
}

IncidentLog::Entry& IncidentLog::record(const Problem& problem, int64_t time, bool lasts) {
    if (problem.level) log::write(*problem.level, problem.subject + ": " + problem.text);
    const Incident incident{.time = time,
                            .kind = problem.kind,
                            .subject = shown(problem.subject),
                            .text = shown(problem.text),
                            .ongoing = lasts,
                            .topic = shown(problem.topic)};
    const Instant now = Clock::now();

    for (Entry& entry : entries_) {
        Incident& earlier = entry.incident;
        if (now - entry.seen_at >= repeat_span(incident.kind) || !is_repeat(earlier, incident)) continue;
        ++earlier.count;
        earlier.text = incident.text;
        earlier.last_time = time;
        earlier.ongoing = lasts;
        earlier.end_time.reset();
        entry.seen_at = now;
        changed(earlier, false);
        return entry;
    }

    make_room_for(incident);
    if (incident.kind != "stop") alerts_->post_to_webhooks(alert_json(incident, rig_name_));
    changed(incident, true);
    return entries_.emplace_back(Entry{++last_id_, incident, now});
}

/// Notes and trouble each push out only their like.
void IncidentLog::make_room_for(const Incident& incident) {
    const auto is_alike = [&](const Entry& entry) { return entry.incident.is_note() == incident.is_note(); };
    const size_t room = incident.is_note() ? note_capacity : capacity;
    auto count = static_cast<size_t>(std::ranges::count_if(entries_, is_alike));
    for (auto old = entries_.begin(); count >= room && old != entries_.end();) {
        const bool goes = is_alike(*old) && !old->incident.ongoing;
        count -= goes ? 1 : 0;
        old = goes ? entries_.erase(old) : std::next(old);
    }
}

void IncidentLog::report(const Problem& problem) {
    record(problem, std::time(nullptr), false);
    alerts_->raise(problem, {}, std::nullopt);
}

IncidentLog::Id IncidentLog::begin(const Problem& problem, Duration so_far) {
    Entry& entry = record(problem, std::time(nullptr) - std::lround(to_seconds(so_far)), true);
    entry.seen_at -= so_far;
    update(entry.id, problem);
    alerts_->raise(problem, so_far, entry.id);
    return entry.id;
}

void IncidentLog::update(Id id, const Problem& problem) {
    Entry& entry = *find(id);
    entry.notice = shown(problem.notice.value_or(problem.subject + ": " + problem.text));
    const std::string text = shown(problem.text);
    if (std::exchange(entry.incident.text, text) != text) changed(entry.incident, false);
}

Duration IncidentLog::end(Id id) {
    Entry& entry = *find(id);
    const Instant now = Clock::now();
    const Duration length = now - std::exchange(entry.seen_at, now);
    alerts_->release(id);
    entry.notice.clear();
    entry.incident.ongoing = false;
    entry.incident.end_time = std::time(nullptr);
    entry.incident.duration_s = with_time(entry.incident.duration_s, length);
    changed(entry.incident, entry.incident.count == 1);
    return length;
}

IncidentLog::Id IncidentLog::begin_at(const Problem& problem, int64_t time) {
    alerts_->raise(problem, from_seconds(std::clamp(std::difftime(std::time(nullptr), time), 0.0, 1e9)),
                   std::nullopt);
    return record(problem, time, true).id;
}

void IncidentLog::end_at(Id id, int64_t time) {
    Entry* entry = find(id);
    if (entry == nullptr) return;
    Incident& incident = entry->incident;
    const int64_t counted_until = incident.end_time.value_or(incident.last_time);
    incident.ongoing = false;
    incident.end_time = std::max(time, incident.last_time);
    // By a clock that has gone back, the length is unknown.
    if (time >= incident.last_time)
        incident.duration_s =
            incident.duration_s.value_or(0) + std::difftime(*incident.end_time, counted_until);
    changed(incident, true);
}

IncidentLog::Entry* IncidentLog::find(Id id) {
    const auto found = std::ranges::find(entries_, id, &Entry::id);
    return found != entries_.end() ? &*found : nullptr;
}

std::map<IncidentLog::Id, Incident> IncidentLog::ongoing() const {
    std::map<Id, Incident> found;
    for (const Entry& entry : entries_) {
        if (entry.incident.ongoing) found[entry.id] = entry.incident;
    }
    return found;
}

std::vector<Incident> IncidentLog::all() const {
    std::vector<Incident> incidents;
    for (const Entry& entry : entries_) {
        Incident& incident = incidents.emplace_back(entry.incident);
        if (incident.ongoing)
            incident.duration_s = with_time(incident.duration_s, Clock::now() - entry.seen_at);
    }
    return incidents;
}

std::vector<std::string> IncidentLog::notices() const {
    std::vector<std::string> lines;
    for (const Entry& entry : entries_) {
        if (!entry.notice.empty()) lines.push_back(entry.notice);
    }
    std::ranges::move(alerts_->notices(), std::back_inserter(lines));
    return lines;
}

void IncidentLog::changed(const Incident& incident, bool is_news) {
    const Instant now = Clock::now();
    const Instant soon = std::max(now, saved_at_ + least_save_gap);
    if (save_due_at_ && *save_due_at_ <= soon) return;
    const bool is_urgent = !incident.is_note() && (is_news || quick_saves_.allow(now));
    save_due_at_ = is_urgent ? soon : std::max(now, saved_at_ + slow_save_gap);
    save_timer_.start(*save_due_at_ - now);
}

void IncidentLog::save() {
    if (!std::exchange(save_due_at_, std::nullopt)) return;
    saved_at_ = Clock::now();
    std::vector<Incident> incidents;
    std::ranges::transform(entries_, std::back_inserter(incidents), &Entry::incident);
    details_file_.save(stored_details(incidents));
    file_.save(stored_incidents(incidents));
}

void IncidentLog::flush() {
    save();
    details_file_.flush();
    file_.flush();
}

}  // namespace adit::rig
