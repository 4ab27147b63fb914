#include "api/week_history.hpp"

#include <set>
#include <utility>

#include "platform/format.hpp"
#include "platform/json.hpp"

namespace adit::api {
namespace {

constexpr int64_t longest_recent_part_s = 4 * 3600;

/// What stays the same when other cards come and go.
std::string history_key(const rig::DeviceSnapshot& card) {
    if (!card.uuid.empty()) return card.uuid;
    return !card.pci.empty() ? card.pci : std::to_string(card.index);
}

}  // namespace

WeekHistory::Idleness WeekHistory::idleness_of(const rig::DeviceSnapshot& card) {
    if (card.state == "failed" || card.state == "restarting") return {"down"};
    if (card.state == "paused") return {card.paused_by.empty() ? "owner" : card.paused_by, true};
    if (card.state == "tuning") return {"tuning", true};
    if (card.state == "hot") return {"hot"};
    if (card.algo.empty() || (card.state == "idle" && card.rate == 0)) return {"no_pool"};
    return {};
}

void WeekHistory::add_idleness(Track& track, const Idleness& idleness, int64_t now) {
    if (idleness.cause.empty()) return;
    (idleness.is_pause ? track.pauses : track.outages).extend(idleness.cause, {now - sample_s, now});
}

void WeekHistory::add_card(Track& track, const rig::DeviceSnapshot& card, int64_t now) {
    // With no job, the line of its last algorithm falls to zero.
    if (!card.algo.empty()) track.rate_key = {"rate", card.algo, card.unit};
    SeriesSet::Readings readings;
    if (track.rate_key) readings[*track.rate_key] = card.rate;
    if (card.temp_c) readings[{"temp", "", "C"}] = *card.temp_c;
    if (card.watts) readings[{"power", "", "W"}] = *card.watts;
    track.day.add(readings, now);
    track.week.add(readings, now);

    // A restart can be over between two samples.
    const bool was_restarted =
        card.restarts > std::exchange(track.restarts, card.restarts) && card.last_restart_s < 2 * sample_s;
    add_idleness(track, was_restarted ? Idleness{"down"} : idleness_of(card), now);
}

/// The rig is idle while all its cards are. One dead card does not make an outage of the others' pause.
void WeekHistory::add_rig(const rig::Snapshot& snapshot, int64_t now) {
    rig_day_.add(snapshot, now);
    rig_.week.add(rig_readings(snapshot), now);
    Idleness rig{"down"};
    for (const rig::DeviceSnapshot& card : snapshot.devices) {
        const Idleness idleness = idleness_of(card);
        if (idleness.cause.empty()) return;
        if (rig.cause == "down" || idleness.cause == "no_pool") rig = idleness;
    }
    add_idleness(rig_, rig, now);
}

void WeekHistory::add(const rig::Snapshot& snapshot, int64_t now) {
    std::set<std::string> present;
    for (const rig::DeviceSnapshot& card : snapshot.devices)
        add_card(cards_[*present.insert(history_key(card)).first], card, now);
    for (auto& [key, track] : cards_) {
        if (snapshot.missing_cards > 0 && !present.contains(key)) add_idleness(track, {"down"}, now);
    }
    add_rig(snapshot, now);
    forget_old(now);
    std::erase_if(cards_, [&](const auto& entry) {
        return entry.second.week.empty() && !present.contains(entry.first);
    });
    const TimeRange before = changed_.value_or(TimeRange{now, now});
    changed_ = {std::min(before.first, now), std::max(before.last, now)};
}

void WeekHistory::forget_old(int64_t now) {
    const bool is_steady = clock_.is_steady(now);
    const int64_t oldest = is_steady ? now - week_scale.span_s : INT64_MIN;
    const auto trim = [&](Track& track) {
        track.day.forget_old(now, is_steady);
        track.week.forget_old(now, is_steady);
        track.outages.forget_before(oldest);
        track.pauses.forget_before(oldest);
    };
    trim(rig_);
    for (auto& [key, track] : cards_) trim(track);
    stops_.forget_before(oldest);
}

void WeekHistory::add_stops(const std::vector<rig::Incident>& incidents, int64_t now) {
    for (const rig::Incident& incident : incidents) {
        const bool is_stop = incident.kind == "stop" || incident.kind == "crash";
        // Of one that repeats, only the last time is known. The runs before have noted the others.
        if (is_stop && incident.end_time > std::max(incident.last_time, now - week_scale.span_s))
            stops_.set("off", {incident.last_time, *incident.end_time});
    }
}

std::string WeekHistory::card_json(const rig::DeviceSnapshot& card, Span span, int64_t now) const {
    const Track unseen;
    const auto found = cards_.find(history_key(card));
    const Track& track = found != cards_.end() ? found->second : unseen;
    return json_of(track, span == Span::day ? track.day : track.week, now);
}

std::string WeekHistory::rig_json(Span span, int64_t now) const {
    return json_of(rig_, span == Span::day ? rig_day_.minutes() : rig_.week, now);
}

std::string WeekHistory::json_of(const Track& track, const SeriesSet& series, int64_t now) const {
    const TimeRange times = series.scale().span_until(now);
    nlohmann::json outages = track.outages.json(times);
    for (nlohmann::json& stop : stops_.json(times)) outages.push_back(std::move(stop));
    std::sort(outages.begin(), outages.end(),
              [](const auto& one, const auto& other) { return one["start"] < other["start"]; });
    return formatted(R"({{"time":{},"step_s":{},"span_s":{},"series":{},"outages":{},"pauses":{}}})", now,
                     series.scale().step_s, series.scale().span_s, series.json(times),
                     platform::json_line(outages), platform::json_line(track.pauses.json(times)));
}

/// The recent part is renewed with the whole too, so that it is never the older of the two.
WeekHistory::Stored WeekHistory::take_stored() {
    if (!changed_) return {};
    Stored stored{.recent = stored_json(changed_)};
    if (changed_->last - changed_->first >= longest_recent_part_s) {
        stored.whole = stored_json(std::nullopt);
        changed_.reset();
    }
    return stored;
}

std::string WeekHistory::stored_json(const std::optional<TimeRange>& part) const {
    const TimeRange times = part.value_or(all_time);
    const auto track_json = [&](const Track& track) {
        return formatted(R"({{"day":{},"week":{},"outages":{},"pauses":{}}})", track.day.packed_json(times),
                         track.week.packed_json(times), platform::json_line(track.outages.json(times)),
                         platform::json_line(track.pauses.json(times)));
    };
    std::string cards;
    for (const auto& [key, track] : cards_)
        cards += formatted("{}{}:{}", cards.empty() ? "" : ",", platform::json_line(key), track_json(track));
    return formatted(R"({{"part":{},"minutes":{},"stops":{},"rig":{},"cards":{{{}}}}})",
                     part ? formatted("[{},{}]", part->first, part->last) : "null",
                     part ? rig_day_.minutes().packed_json(times) : "[]",
                     platform::json_line(stops_.json(all_time)), track_json(rig_), cards);
}

void WeekHistory::read(std::string_view json) {
    const auto read_track = [](const nlohmann::json& stored, Track& track) {
        track.day.read(stored.at("day"));
        track.week.read(stored.at("week"));
        track.outages.read(stored.at("outages"));
        track.pauses.read(stored.at("pauses"));
    };
    const nlohmann::json stored = nlohmann::json::parse(json);
    stops_.read(stored.at("stops"));
    rig_day_.minutes().read(stored.at("minutes"));
    read_track(stored.at("rig"), rig_);
    for (const auto& card : stored.at("cards").items()) read_track(card.value(), cards_[card.key()]);
    if (const nlohmann::json& part = stored.at("part"); !part.is_null())
        changed_ = {stored_time(part.at(0)), stored_time(part.at(1))};
}

}  // namespace adit::api
