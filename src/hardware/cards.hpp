#pragma once

#include "hardware/card_monitor.hpp"
#include "hardware/messages.hpp"

namespace adit::hardware {

/// All the cards that NVML has shown since the helper started. One that vanishes stays, as lost.
class Cards {
public:
    struct Events {
        std::function<void(const Xid&)> on_xid;
        std::function<void()> on_call_ended;
    };

    Cards(platform::Loop& loop, std::string state_dir, Events events);

    /// Once a second.
    void poll();

    void want(const std::string& pci, const Controls& controls);
    void want_nothing();
    void set_hold(Hold hold);

    bool has_let_go() const;
    bool is_changing_settings() const;

    /// Null for a card that NVML has not shown.
    CardMonitor* find(const std::string& pci);
    const std::map<std::string, CardMonitor>& by_pci() const { return cards_; }

    Survey survey() const;

private:
    /// Finds out which card has an index. Each has a thread, as even that can hang on one card.
    struct Probe {
        explicit Probe(platform::Loop& loop) : thread(loop) {}

        platform::SideThread thread;
        std::string failure;
    };

    void count_cards();
    void probe(unsigned index);
    void add(const Reading& description);
    void after_call();
    bool is_searching(Duration at_most) const;

    platform::Loop& loop_;
    std::string state_dir_;
    Events events_;
    Hold hold_ = Hold::open;
    std::map<std::string, Controls> controls_;
    std::map<std::string, CardMonitor> cards_;
    std::map<unsigned, Probe> probes_;

    /// Touched by `driver_thread_` alone. It is kept, since to open the driver can take seconds.
    std::shared_ptr<std::optional<nvml::Session>> session_ = std::make_shared<std::optional<nvml::Session>>();
    bool session_open_ = false;
    platform::SideThread driver_thread_;
    std::string driver_failure_;
    Instant count_at_;
    platform::Backoff backoff_;
    bool surveyed_all_ = false;
};

}  // namespace adit::hardware
