#pragma once

#include "hardware/fan_control.hpp"
#include "hardware/setter.hpp"

namespace adit::hardware {

/// Whether the helper keeps the cards open. A card can be reset only while nobody has it open.
enum class Access {
    open,
    closing,  ///< Nothing more is read, and the last changes are made.
    closed,
};

/// One card as the helper's loop sees it. Its calls to the driver are made on threads of its own.
class CardMonitor {
public:
    struct Events {
        std::function<void(const DriverEvent&)> on_event;
        std::function<void()> on_call_ended;
    };

    CardMonitor(platform::Loop& loop, std::shared_ptr<Driver> driver, Reading description,
                const std::string& state_dir, Events events);

    /// Once a second.
    void poll();

    void want(const Controls& controls);
    void set_access(Access access);

    /// After a reset that succeeded, until the card says otherwise.
    void assume_healthy() { reading_.health = Reading::Health::healthy; }

    bool is_closed() const { return !sensor_open_ && !sensor_thread_.busy() && !setter_.busy(); }
    const Driver& driver() const { return *driver_; }
    const Setter& setter() const { return setter_; }
    const Reading& reading() const { return reading_; }
    std::vector<std::string> problems() const;

private:
    struct Sample {
        std::optional<Reading> reading;  ///< Absent if the card could not be opened.
        std::vector<DriverEvent> events;
        std::string failure;
        Reading::Health health = Reading::Health::healthy;
    };

    static Sample measure(Driver& driver, const std::string& pci, std::unique_ptr<Sensor>& sensor);
    void take(const Sample& sample);
    void drop_measurements();
    void choose_fan_speed() { fan_percent_ = fans_.next(controls_, reading_); }
    Setter::Values values_to_set();
    void advance();

    std::shared_ptr<Driver> driver_;
    Events events_;
    Reading reading_;
    std::string read_failure_;
    Access access_ = Access::open;
    Controls controls_;
    Setter::Values values_;
    FanControl fans_;
    std::optional<int> fan_percent_;
    Setter setter_;
    /// Touched by `sensor_thread_` alone.
    std::shared_ptr<std::unique_ptr<Sensor>> sensor_ = std::make_shared<std::unique_ptr<Sensor>>();
    bool sensor_open_ = false;
    platform::SideThread sensor_thread_;
};

}  // namespace adit::hardware
