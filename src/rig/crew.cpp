#include "rig/crew.hpp"

namespace adit::rig {
namespace {

/// A card that hangs as it opens holds up the others no longer than this.
constexpr Duration longest_turn = std::chrono::seconds(10);

}  // namespace

/// All are killed before any is waited for, so that the waits overlap.
Crew::~Crew() {
    for (Card& card : cards_) card.stop();
}

Card& Crew::add(const Device& device, const CardOptions& options, Card::Events events) {
    events.on_ready = [this, on_ready = events.on_ready](const Card& card) {
        end_turn(card);
        on_ready(card);
    };
    events.on_fault = [this, on_fault = events.on_fault](const Card& card, const Fault& fault,
                                                         bool permanent) {
        end_turn(card);
        on_fault(card, fault, permanent);
    };
    if (turn_ == nullptr) next_timer_.start({});
    return cards_.emplace_back(loop_, supply_makers_, device, cards_.size(), options, std::move(events));
}

void Crew::remove(const Card& card) {
    end_turn(card);
    cards_.remove_if([&card](const Card& each) { return &each == &card; });
}

void Crew::start_next() {
    const auto next = std::ranges::find(cards_, Card::State::unstarted, &Card::state);
    turn_ = next != cards_.end() ? &*next : nullptr;
    if (turn_ == nullptr) return;
    next_timer_.start(longest_turn);
    next->start();
}

void Crew::end_turn(const Card& card) {
    if (&card == turn_) next_timer_.start({});
}

}  // namespace adit::rig
