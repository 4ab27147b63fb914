#include "hardware/cards.hpp"

#include <algorithm>

#include "platform/text.hpp"

namespace adit::hardware {

Cards::Cards(platform::Loop& loop, const Drivers& drivers, std::string state_dir, Events events)
    : loop_(loop), state_dir_(std::move(state_dir)), events_(std::move(events)) {
    for (const std::shared_ptr<Driver>& driver : drivers) {
        const auto on_card = [this, driver](const Reading& description) { add(driver, description); };
        finders_.emplace_back(loop, driver, CardFinder::Events{on_card, events_.on_call_ended});
    }
}

void Cards::poll() {
    for (CardFinder& finder : finders_) finder.poll();
    for (auto& [pci, card] : cards_) card.poll();
}

void Cards::add(const std::shared_ptr<Driver>& driver, const Reading& description) {
    const std::string& pci = description.pci;
    if (cards_.size() == max_cards) return;
    const auto on_event = [this, pci](const DriverEvent& event) {
        events_.on_event({pci, {platform::printable(event.text, max_trouble_text), event.severity}});
    };
    const auto [place, is_new] = cards_.try_emplace(pci, loop_, driver, description, state_dir_,
                                                    CardMonitor::Events{on_event, events_.on_call_ended});
    if (!is_new) return;
    CardMonitor& card = place->second;
    card.set_access(access_);
    if (controls_.contains(pci)) card.want(controls_.at(pci));
    card.poll();
}

void Cards::want(const std::string& pci, const Controls& controls) {
    if (controls_.size() < max_cards || controls_.contains(pci)) controls_[pci] = controls;
    if (CardMonitor* card = find(pci)) card->want(controls);
}

void Cards::want_nothing() {
    controls_.clear();
    for (auto& [pci, card] : cards_) card.want({});
}

void Cards::set_access(Access access) {
    access_ = access;
    for (auto& [pci, card] : cards_) card.set_access(access);
    for (CardFinder& finder : finders_) finder.keep_open(access == Access::open);
    events_.on_call_ended();
}

bool Cards::is_closed() const {
    return std::ranges::all_of(finders_, &CardFinder::is_closed) &&
           std::ranges::all_of(cards_, [](const auto& each) { return each.second.is_closed(); });
}

bool Cards::is_changing_settings() const {
    return std::ranges::any_of(cards_, [](const auto& each) { return each.second.setter().busy(); });
}

CardMonitor* Cards::find(const std::string& pci) {
    const auto found = cards_.find(pci);
    return found != cards_.end() ? &found->second : nullptr;
}

bool Cards::is_starting(const Driver& driver) const {
    return std::ranges::any_of(finders_, [&](const CardFinder& finder) {
        return finder.driver().get() == &driver && finder.is_starting();
    });
}

Survey Cards::survey() const {
    Survey survey;
    const auto report = [&survey](const std::string& pci, const std::string& text) {
        if (survey.troubles.size() < max_troubles)
            survey.troubles.push_back({pci, platform::printable(text, max_trouble_text)});
    };
    const bool all_answered = std::ranges::all_of(finders_, &CardFinder::has_answered);
    for (const CardFinder& finder : finders_) {
        for (const std::string& problem : finder.problems(all_answered && cards_.empty()))
            report("", problem);
    }

    for (const auto& [pci, card] : cards_) {
        if (is_starting(card.driver())) continue;
        survey.readings.push_back(card.reading());
        survey.readings.back().driver = card.driver().name();
        if (const Controls set = card.setter().in_force(); set != Controls{})
            survey.readings.back().in_force = set;
        for (const std::string& problem : card.problems()) report(pci, problem);
    }
    for (const auto& [pci, controls] : controls_) {
        if (all_answered && !cards_.empty() && !cards_.contains(pci) && controls != Controls{})
            report(pci, "no driver lists this card, so nothing is set on it");
    }
    return survey;
}

}  // namespace adit::hardware
