#pragma once

#include <map>

#include "hardware/driver.hpp"
#include "hardware/note.hpp"
#include "platform/backoff.hpp"
#include "platform/side_thread.hpp"

namespace adit::hardware {

/// A call that takes longer is reported as hung.
inline constexpr std::chrono::seconds hang_limit{5};

/// Brings one card's settings to what is wanted, one change at a time, and undoes what no longer is.
class Setter {
public:
    using Values = std::map<Setting, double>;

    /// `drivers` holds the card's driver, or all that it may have. `on_changed` is called after each change,
    /// and should lead to `advance`.
    Setter(platform::Loop& loop, Drivers drivers, std::string pci, const std::string& state_dir,
           std::function<void()> on_changed);

    /// What is absent goes back to the driver's own.
    void want(const Values& values);

    /// The card may have lost its settings, so all are made again.
    void forget();

    /// Starts the changes that are due. Call it about once a second too, for those that have failed.
    void advance();

    bool busy() const { return fan_thread_.busy() || clock_thread_.busy(); }

    /// What is not known to be at the driver's own.
    Settings touched() const;

    /// The limit and clocks that the driver has taken.
    Controls in_force() const;

    std::vector<std::string> problems() const;

private:
    struct State {
        std::optional<double> wanted;
        std::optional<double> value;  ///< What the card is known to have from this helper.
        bool touched = false;
        bool changing = false;
        std::string failure;
        Instant retry_at;
        platform::Backoff backoff;

        bool refused() const { return retry_at == Instant::max(); }
    };

    void update_note();
    std::optional<double> goal(Setting setting) const;
    bool is_due(Setting setting) const;
    std::optional<Setting> next_of_power_and_clocks() const;
    void start(platform::SideThread& thread, Setting setting);
    void finish(Setting setting, std::optional<double> value, bool was_touched, const ChangeResult& result);

    Drivers drivers_;
    std::string pci_;
    std::function<void()> on_changed_;
    Note note_;
    std::map<Setting, State> states_;
    /// The fans have their own, so that no other call that hangs can keep them from going back to automatic.
    platform::SideThread fan_thread_;
    platform::SideThread clock_thread_;
};

}  // namespace adit::hardware
