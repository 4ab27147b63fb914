#pragma once

#include <list>

#include "rig/card.hpp"

namespace adit::rig {

/// The cards in use. Their first workers start one after another, since opening a card takes much memory and
/// time.
class Crew {
public:
    explicit Crew(platform::Loop& loop) : loop_(loop) {}
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew();

    /// Its worker starts in its turn, once the loop runs.
    Card& add(const Device& device, const CardOptions& options, Card::Events events);
    void remove(const Card& card);

private:
    void start_next();
    void end_turn(const Card& card);

    platform::Loop& loop_;
    SupplyMakers supply_makers_{loop_};
    std::list<Card> cards_;
    const Card* turn_ = nullptr;
    platform::Timer next_timer_{loop_, [this] { start_next(); }};
};

}  // namespace adit::rig
