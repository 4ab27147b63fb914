#pragma once

#include <map>

#include "hardware/driver.hpp"
#include "platform/backoff.hpp"
#include "platform/side_thread.hpp"

namespace adit::hardware {

/// Finds one driver's cards, on threads of its own, so that a driver that hangs holds up no other.
class CardFinder {
public:
    struct Events {
        std::function<void(const Reading& description)> on_card;  ///< Once for each.
        std::function<void()> on_call_ended;
    };

    CardFinder(platform::Loop& loop, std::shared_ptr<Driver> driver, Events events);

    /// Once a second.
    void poll();

    /// With false, the driver is closed as soon as its calls allow. It raises no event by itself.
    void keep_open(bool open);
    bool is_closed() const;

    const std::shared_ptr<Driver>& driver() const { return driver_; }
    bool has_cards() const { return !found_.empty(); }

    /// Whether the driver has given a whole list, or has failed to.
    bool has_answered() const { return has_whole_list_ || (has_counted_ && !is_probing(Duration::max())); }

    /// Whether to hold its first cards back for a moment, so that the miner gets them all at once.
    bool is_starting() const;

    /// That a driver which never had a card is not installed is one only `with_absence`.
    std::vector<std::string> problems(bool with_absence) const;

private:
    /// Finds out which card has an index. Each has a thread, as even that can hang on one card.
    struct Probe {
        explicit Probe(platform::Loop& loop) : thread(loop) {}

        platform::SideThread thread;
        std::string failure;
    };

    struct Count {
        size_t cards = 0;
        std::string failure;
        bool is_absent = false;
    };

    static Count count_cards(Driver& driver);
    void take(const Count& count);
    void probe(size_t index);
    bool is_probing(Duration at_most) const;
    void close_if_due();
    void after_call();

    platform::Loop& loop_;
    std::shared_ptr<Driver> driver_;
    Events events_;
    bool keep_open_ = true;
    bool is_open_ = false;
    platform::SideThread thread_;
    Instant count_at_;
    platform::Backoff backoff_;
    Count last_count_;
    bool has_counted_ = false;
    std::map<size_t, Probe> probes_;
    std::set<std::string> found_;  ///< PCI addresses.
    bool has_whole_list_ = false;
};

}  // namespace adit::hardware
