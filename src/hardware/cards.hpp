#pragma once

#include <list>

#include "hardware/card_finder.hpp"
#include "hardware/card_monitor.hpp"
#include "hardware/messages.hpp"

namespace adit::hardware {

/// All the cards that the drivers have listed since the helper started, each served by the driver that listed
/// it. One that vanishes stays, as lost.
class Cards {
public:
    struct Events {
        std::function<void(const CardEvent&)> on_event;
        std::function<void()> on_call_ended;
    };

    Cards(platform::Loop& loop, const Drivers& drivers, std::string state_dir, Events events);

    /// Once a second.
    void poll();

    void want(const std::string& pci, const Controls& controls);
    void want_nothing();
    void set_access(Access access);

    /// Whether no driver and no card is open any more.
    bool is_closed() const;
    bool is_changing_settings() const;

    /// Null for a card that no driver has listed.
    CardMonitor* find(const std::string& pci);
    const std::map<std::string, CardMonitor>& by_pci() const { return cards_; }

    Survey survey() const;

private:
    void add(const std::shared_ptr<Driver>& driver, const Reading& description);
    bool is_starting(const Driver& driver) const;

    platform::Loop& loop_;
    std::string state_dir_;
    Events events_;
    Access access_ = Access::open;
    std::map<std::string, Controls> controls_;
    std::map<std::string, CardMonitor> cards_;
    std::list<CardFinder> finders_;
};

}  // namespace adit::hardware
