#pragma once

#include "hardware/fan_control.hpp"
#include "hardware/setter.hpp"

namespace adit::hardware {

/// How far the helper holds the driver. A card can be reset only while nobody has it open.
enum class Hold {
    open,
    closing,  ///< Nothing more is read, and the last changes are made.
    closed,
};

/// One card as the helper's loop sees it. Its calls to NVML are made on threads of its own.
class CardMonitor {
public:
    struct Events {
        std::function<void(int xid)> on_xid;
        std::function<void()> on_call_ended;
    };

    CardMonitor(platform::Loop& loop, Reading description, const std::string& state_dir, Events events);

    /// Once a second.
    void poll();

    void want(const Controls& controls);
    void set_hold(Hold hold);

    /// After a reset that succeeded, until the card says otherwise.
    void presume_sound() { reading_.health = Reading::Health::sound; }

    bool has_let_go() const { return !gauge_open_ && !gauge_thread_.busy() && !setter_.busy(); }
    const Setter& setter() const { return setter_; }
    const Reading& reading() const { return reading_; }
    std::vector<std::string> problems() const;

private:
    struct Sample {
        std::optional<Reading> reading;  ///< Absent if the card could not be opened.
        std::vector<int> xids;
        std::string failure;
        Reading::Health health = Reading::Health::sound;
    };

    static Sample measure(const std::string& pci, std::optional<nvml::Gauge>& gauge);
    void take(const Sample& sample);
    void drop_measurements();
    void choose_fan_speed() { fan_percent_ = fans_.next(controls_, reading_); }
    Setter::Values values_to_set();
    void advance();

    Events events_;
    Reading reading_;
    std::string read_failure_;
    Hold hold_ = Hold::open;
    Controls controls_;
    Setter::Values values_;
    FanControl fans_;
    std::optional<int> fan_percent_;
    Setter setter_;
    /// Touched by `gauge_thread_` alone.
    std::shared_ptr<std::optional<nvml::Gauge>> gauge_ = std::make_shared<std::optional<nvml::Gauge>>();
    bool gauge_open_ = false;
    platform::SideThread gauge_thread_;
};

}  // namespace adit::hardware
