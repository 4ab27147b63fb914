#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>

#include "hardware/messages.hpp"
#include "platform/backoff.hpp"
#include "platform/child.hpp"

namespace adit::hardware {

/// The miner's end of the hardware helper. It never blocks, and finds or starts the helper again for ever.
/// No callback may destroy it.
class Link {
public:
    struct Options {
        std::string socket;  ///< Of a helper that is a service. Empty starts one as a child.
        // For a child. Either may be empty.
        std::string config_path;
        std::string state_dir;
    };

    struct Events {
        /// About once a second, in PCI order. Empty when the helper is absent or silent, or has no cards.
        std::function<void(const std::vector<Reading>&)> on_readings;
        std::function<void(const std::string& pci, const DriverEvent&)> on_event;
        /// Something to tell the owner, once: a refused setting, a hung call. `pci` may be empty.
        std::function<void(const std::string& pci, const std::string& text)> on_trouble;
    };

    /// Called once, from the loop, even if the helper never answers.
    using Outcome = std::function<void(const std::optional<std::string>& failure)>;

    Link(platform::Loop& loop, Options options, Events events);

    /// Gives a child a moment to undo what it has set. Outcomes that are still owed never come.
    ~Link();

    /// All that is wanted of the card from now on, also after a reset or a new helper. What adit set before
    /// and is now absent goes back to the driver's own. To repeat the same costs nothing.
    void set_controls(const std::string& pci, const Controls& controls);

    /// Those that last at present.
    std::vector<Trouble> troubles() const;

    void reset(const std::string& pci, Outcome outcome);
    void reboot(Outcome outcome);

private:
    struct PendingRequest {
        Request request;
        Outcome outcome;
        bool sent = false;
        int waited_s = 0;
    };
    /// Only the first is with the helper.
    using PendingRequests = std::deque<PendingRequest>;

    void connect();
    void start_child();
    void lose_helper(const std::string& why);
    void report_own_trouble(const std::string& text);
    platform::Channel* channel();

    void handle_line(std::string_view line);
    void greet(std::string_view line);
    void take(const Survey& survey);
    void take(const CardEvent& report);
    void take(const Ended& ended);

    void count_second();
    void send_first(PendingRequests& requests);
    void end_first(PendingRequests& requests, const std::optional<std::string>& failure);

    platform::Loop& loop_;
    Options options_;
    Events events_;
    std::optional<platform::Channel> service_;
    /// Those that were killed stay here until they have ended.
    std::list<std::optional<platform::Child>> children_;
    platform::Child* child_ = nullptr;
    bool greeted_ = false;
    /// Seconds are counted, so that a stall of the miner itself is not held against the helper.
    int silent_s_ = 0;
    size_t surveys_ = 0;
    platform::Backoff backoff_;
    platform::Timer retry_timer_;
    platform::Timer second_timer_;

    std::map<std::string, Controls> controls_;
    PendingRequests resets_;
    PendingRequests reboots_;
    std::vector<Trouble> helper_troubles_;
    std::vector<std::string> own_troubles_;  ///< That have been reported.
    std::string absence_;                    ///< Why there is no helper. Empty if there is one.
};

}  // namespace adit::hardware
