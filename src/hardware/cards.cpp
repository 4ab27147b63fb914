#include "hardware/cards.hpp"

#include <algorithm>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::hardware {
namespace {

/// A driver that nobody had open takes a second or two for each card.
constexpr Duration opening_limit = std::chrono::seconds(30);
/// The first readings wait this long for the slower cards, so that the miner gets a whole list.
constexpr Duration first_survey_patience = std::chrono::seconds(2);

}  // namespace

Cards::Cards(platform::Loop& loop, std::string state_dir, Events events)
    : loop_(loop), state_dir_(std::move(state_dir)), events_(std::move(events)), driver_thread_(loop) {}

void Cards::poll() {
    if (hold_ == Hold::open && !driver_thread_.busy() && Clock::now() >= count_at_) count_cards();
    for (auto& [pci, card] : cards_) card.poll();
}

void Cards::count_cards() {
    session_open_ = true;
    count_at_ = Clock::now() + backoff_.next();
    driver_thread_.start([this, session = session_] {
        size_t count = 0;
        std::string failure;
        try {
            if (!*session) session->emplace();
            count = std::min<size_t>((*session)->card_count(), max_cards);
        } catch (const std::runtime_error& error) {
            failure = error.what();
        }
        return [this, count, failure] {
            driver_failure_ = failure;
            const bool some_unknown = count > cards_.size();
            std::erase_if(probes_,
                          [&](const auto& each) { return !some_unknown && !each.second.thread.busy(); });
            for (unsigned index = 0; hold_ == Hold::open && some_unknown && index < count; ++index)
                probe(index);
            after_call();
        };
    });
}

void Cards::probe(unsigned index) {
    Probe& probe = probes_.try_emplace(index, loop_).first->second;
    if (probe.thread.busy()) return;
    probe.thread.start([this, index]() -> std::function<void()> {
        try {
            return [this, index, description = nvml::Device(index).describe()] {
                probes_.erase(index);
                add(description);
                after_call();
            };
        } catch (const std::runtime_error& error) {
            return [this, index, failure = std::string(error.what())] {
                probes_.at(index).failure = failure;
                after_call();
            };
        }
    });
}

void Cards::add(const Reading& description) {
    const std::string& pci = description.pci;
    CardMonitor::Events events{.on_xid =
                                   [this, pci](int xid) {
                                       events_.on_xid({pci, xid});
                                   },
                               .on_call_ended = events_.on_call_ended};
    const auto [place, is_new] = cards_.try_emplace(pci, loop_, description, state_dir_, std::move(events));
    if (!is_new) return;
    CardMonitor& card = place->second;
    card.set_hold(hold_);
    if (controls_.contains(pci)) card.want(controls_.at(pci));
    card.poll();
}

void Cards::after_call() {
    if (!is_searching(Duration::max())) surveyed_all_ = !cards_.empty();
    if (hold_ != Hold::open && session_open_ && !driver_thread_.busy()) {
        session_open_ = false;
        driver_thread_.start([this, session = session_] {
            session->reset();
            return [this] { after_call(); };
        });
    }
    events_.on_call_ended();
}

void Cards::want(const std::string& pci, const Controls& controls) {
    if (controls_.size() < max_cards || controls_.contains(pci)) controls_[pci] = controls;
    if (CardMonitor* card = find(pci)) card->want(controls);
}

void Cards::want_nothing() {
    controls_.clear();
    for (auto& [pci, card] : cards_) card.want({});
}

void Cards::set_hold(Hold hold) {
    hold_ = hold;
    count_at_ = {};
    for (auto& [pci, card] : cards_) card.set_hold(hold);
    after_call();
}

bool Cards::is_searching(Duration at_most) const {
    return std::ranges::any_of(probes_, [at_most](const auto& each) {
        return each.second.thread.busy() && each.second.thread.busy_for() < at_most;
    });
}

bool Cards::has_let_go() const {
    return !session_open_ && !driver_thread_.busy() && !is_searching(Duration::max()) &&
           std::ranges::all_of(cards_, [](const auto& each) { return each.second.has_let_go(); });
}

bool Cards::is_changing_settings() const {
    return std::ranges::any_of(cards_, [](const auto& each) { return each.second.setter().busy(); });
}

CardMonitor* Cards::find(const std::string& pci) {
    const auto found = cards_.find(pci);
    return found != cards_.end() ? &found->second : nullptr;
}

Survey Cards::survey() const {
    Survey survey;
    const auto tell = [&survey](const std::string& pci, const std::string& text) {
        if (survey.troubles.size() < max_troubles)
            survey.troubles.push_back({pci, platform::printable(text, max_trouble_text)});
    };
    if (!driver_failure_.empty()) tell("", "no NVML, and so no readings or controls: " + driver_failure_);
    if (driver_thread_.busy_for() > opening_limit) tell("", "NVML hangs while it lists the cards");
    for (const auto& [index, probe] : probes_) {
        if (probe.thread.busy_for() > opening_limit)
            tell("", formatted("NVML hangs while it opens its card {}", index));
        if (!probe.failure.empty())
            tell("", formatted("NVML cannot open its card {}: {}", index, probe.failure));
    }
    if (!surveyed_all_ && is_searching(first_survey_patience)) return survey;

    for (const auto& [pci, card] : cards_) {
        survey.readings.push_back(card.reading());
        if (const Controls set = card.setter().in_force(); set != Controls{})
            survey.readings.back().in_force = set;
        for (const std::string& problem : card.problems()) tell(pci, problem);
    }
    for (const auto& [pci, controls] : controls_) {
        if (surveyed_all_ && !cards_.contains(pci) && controls != Controls{})
            tell(pci, "NVML does not show this card, so nothing is set on it");
    }
    return survey;
}

}  // namespace adit::hardware
