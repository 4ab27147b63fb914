#include "rig/alerts/trouble_board.hpp"

#include <algorithm>
#include <utility>

namespace adit::rig::alerts {
namespace {

/// A first relapse after this long is more likely a second accident than the start of a series.
constexpr Duration longest_first_relapse = std::chrono::minutes(10);

/// What comes and goes is over only when it has stayed away for well longer than it did before.
void relapse(Trouble& trouble, Duration quiet) {
    if (++trouble.relapses == 1 && quiet > longest_first_relapse) return;
    trouble.settle = std::clamp(2 * quiet, trouble.settle, TroubleBoard::memory);
}

bool is_recent(const Trouble& trouble, Instant now) {
    return trouble.is_open() ||
           now - (trouble.is_over() ? trouble.over_at : trouble.raised_at) < TroubleBoard::memory;
}

}  // namespace

void TroubleBoard::raise(const Alarm& alarm, Instant now) {
    Trouble* trouble = latest_about(alarm.matter);
    if (trouble == nullptr || trouble->is_over() || !is_recent(*trouble, now)) trouble = open(alarm, now);
    if (trouble == nullptr) return;

    // A condition that has lasted across a restart has not happened again.
    const bool goes_on = std::exchange(trouble->is_from_last_run, false) && alarm.condition;
    if (!goes_on) ++trouble->count;
    if (const auto cleared_at = std::exchange(trouble->cleared_at, std::nullopt)) {
        if (!goes_on) relapse(*trouble, now - *cleared_at);
        ++edits_;
    }
    trouble->matter = alarm.matter;
    trouble->raised_at = now;
    if (alarm.condition) trouble->conditions.insert(*alarm.condition);
    add_detail(*trouble, alarm.detail, now);
}

Trouble* TroubleBoard::latest_about(const Matter& matter) {
    std::list<Trouble>& troubles = contents_.troubles;
    const auto found = std::find_if(troubles.rbegin(), troubles.rend(),
                                    [&](const Trouble& each) { return each.matter.is_same(matter); });
    return found != troubles.rend() ? &*found : nullptr;
}

/// Null if there is no room.
Trouble* TroubleBoard::open(const Alarm& alarm, Instant now) {
    Trouble trouble{
        .matter = alarm.matter, .cure = alarm.cure, .began_at = now - alarm.so_far, .settle = least_settle};
    if (const Trouble* last = latest_about(alarm.matter); last != nullptr && is_recent(*last, now)) {
        trouble.relapses = last->relapses;
        trouble.settle = last->settle;
        relapse(trouble, now - last->cleared_at.value_or(now));
    }

    std::list<Trouble>& troubles = contents_.troubles;
    if (troubles.size() >= capacity) {
        const auto ended = std::ranges::find_if_not(troubles, &Trouble::is_open);
        if (ended == troubles.end()) {
            if (contents_.dropped != contents_.serial) contents_.dropped = ++contents_.serial;
            return nullptr;
        }
        contents_.dropped = std::max(contents_.dropped, ended->last_serial());
        troubles.erase(ended);
    }
    return &troubles.emplace_back(std::move(trouble));
}

/// It is news if its topic is new. Past `max_details`, only a severe one is.
void TroubleBoard::add_detail(Trouble& trouble, Detail detail, Instant now) {
    std::vector<Detail>& details = trouble.details;
    auto replaced = std::ranges::find(details, detail.topic, &Detail::topic);
    const bool is_full = details.size() >= max_details;
    if (replaced != details.end()) {
        detail.serial = replaced->serial;
        detail.at = replaced->at;
    } else {
        if (is_full) replaced = std::ranges::find(details, false, &Detail::is_severe);
        if (is_full && (!detail.is_severe || replaced == details.end())) return;
        detail.serial = ++contents_.serial;
        detail.at = now;
    }
    if (replaced != details.end()) details.erase(replaced);
    details.push_back(std::move(detail));
}

void TroubleBoard::release(uint64_t condition) {
    for (Trouble& trouble : contents_.troubles) trouble.conditions.erase(condition);
}

void TroubleBoard::backdate(const std::string& kind, Instant began_at) {
    if (Trouble* trouble = latest_about({kind})) trouble->began_at = std::min(began_at, trouble->raised_at);
}

void TroubleBoard::withdraw(const std::string& kind) {
    contents_.troubles.remove_if(
        [&](const Trouble& trouble) { return trouble.is_open() && trouble.matter.is_same({kind}); });
    ++edits_;
}

void TroubleBoard::observe(const Snapshot& rig, Instant now) {
    for (Trouble& trouble : contents_.troubles) {
        if (!trouble.is_open() || !trouble.conditions.empty()) continue;
        const Health health = health_of(trouble, rig);
        if (health != Health::bad && !trouble.cleared_at) {
            trouble.cleared_at = now;
            trouble.is_gone = health == Health::gone;
            ++edits_;
        }
        if (trouble.cleared_at && now >= ends_at(trouble)) {
            trouble.over_serial = ++contents_.serial;
            trouble.over_at = now;
        }
    }
}

Instant TroubleBoard::ends_at(const Trouble& trouble) const {
    return std::max(*trouble.cleared_at + trouble.settle, restored_at_ + least_settle);
}

void TroubleBoard::forget(Serial told, Instant now) {
    contents_.troubles.remove_if(
        [&](const Trouble& trouble) { return !is_recent(trouble, now) && trouble.last_serial() <= told; });
}

TroubleBoard::News TroubleBoard::news_for(const Bookmark& bookmark) const {
    News news{.has_more = contents_.dropped > std::max(bookmark.told, bookmark.joined)};
    const auto note_time = [&news](Instant at) {
        news.first_at = std::min(news.first_at, at);
        news.last_at = std::max(news.last_at, at);
    };
    const std::list<Trouble>& troubles = contents_.troubles;
    for (const Trouble& trouble : troubles) {
        if (trouble.last_serial() <= std::max(bookmark.told, trouble.is_open() ? 0 : bookmark.joined))
            continue;
        News::Item item{&trouble};
        for (const Detail& detail : trouble.details) {
            if (detail.serial <= bookmark.told) continue;
            item.texts.push_back(detail.text);
            note_time(detail.at);
        }
        const auto is_its_return = [&](const Trouble& other) {
            return other.is_open() && other.matter.is_same(trouble.matter);
        };
        if (item.texts.empty() && std::ranges::any_of(troubles, is_its_return)) continue;
        if (trouble.is_over()) note_time(trouble.over_at);
        news.items.push_back(std::move(item));
    }
    std::ranges::stable_sort(news.items, {}, [](const News::Item& item) {
        return std::pair(item.trouble->is_over(), !item.trouble->is_open());
    });
    return news;
}

bool TroubleBoard::ends_one_by(Instant time) const {
    return std::ranges::any_of(contents_.troubles, [&](const Trouble& trouble) {
        return trouble.is_open() && trouble.cleared_at && ends_at(trouble) <= time;
    });
}

bool TroubleBoard::has_open() const {
    return std::ranges::any_of(contents_.troubles, &Trouble::is_open);
}

void TroubleBoard::restore(Contents contents, Instant now) {
    contents_ = std::move(contents);
    restored_at_ = now;
    for (Trouble& trouble : contents_.troubles) trouble.is_from_last_run = true;
}

}  // namespace adit::rig::alerts
