#include "rig/power/card_controls.hpp"

#include "hardware/heat.hpp"
#include "rig/watchdog/overclock.hpp"

namespace adit::rig {
namespace {

/// A helper that has just started may not have read every card yet.
constexpr int absences_of_a_lost_card = 5;

/// The first may have been on its way before the helper heard of a change.
constexpr int readings_to_see_a_change = 2;

/// A card is not left idle for a helper that is absent. Samples of the dataset are checked in any case.
constexpr Duration longest_wait_to_build = std::chrono::seconds(15);

std::optional<double> unless_off(std::optional<double> stop_c) {
    return stop_c != config::never_too_hot ? stop_c : std::nullopt;
}

}  // namespace

CardControls::CardControls(const Device& device, const config::Config& config, Machine& machine)
    : config_(config), machine_(machine) {
    identify(device.identity(), device.info.is_card() ? device.info.vendor : platform::Vendor::other);
}

void CardControls::identify(config::CardIdentity identity, platform::Vendor vendor) {
    identity_ = std::move(identity);
    identity_.vendor = vendor;
    machine_.nvidia_history().add_card(vendor);
}

void CardControls::release() {
    machine_.set_controls(identity_.pci, {});
}

void CardControls::stand_for(const hardware::Reading& card) {
    const std::vector<platform::PciCard> on_bus = platform::pci_cards();
    const auto own = std::ranges::find(on_bus, card.pci, &platform::PciCard::address);
    identify({identity_.index, card.pci, card.uuid, card.name},
             own != on_bus.end() ? own->vendor : platform::Vendor::nvidia);
}

bool CardControls::apply(const algo::Algorithm* algorithm) {
    algorithm_ = algorithm;
    identity_.must_be_named = is_amd_or_intel() && machine_.nvidia_history().has_nvidia();
    settings_ = config::settings_for(config_.gpus, identity_, algorithm);
    hardware::Controls controls = wanted_controls();

    hardware::Controls sent = controls;
    if (build_ && sent.memory_offset_mhz > 0) sent.memory_offset_mhz = 0;
    if (sent.sets_fans()) {
        sent.stop_temp_c = unless_off(settings_.stop_temp_c);
        sent.stop_memory_temp_c = unless_off(settings_.stop_memory_temp_c);
    }
    machine_.set_controls(identity_.pci, sent);

    controls.fan_percent = controls.fan_min_percent = controls.fan_max_percent = std::nullopt;
    controls.target_temp_c.reset();
    return std::exchange(given_.try_emplace(algorithm, controls).first->second, controls) != controls;
}

hardware::Controls CardControls::wanted_controls() const {
    hardware::Controls controls = configured_for(algorithm_);
    if (trial_) controls = tune::with_setting(controls, *trial_);
    if (const auto need = power_need();
        need && may_be_capped() && power_share_w_ && *power_share_w_ < need->wanted_w)
        controls.power_limit_w = power_share_w_;
    return controls;
}

bool CardControls::begin_dataset_build() {
    if (!build_) {
        build_ = {Clock::now()};
        apply(algorithm_);
    }
    const bool is_card = !identity_.pci.empty() || has_nvml_stand_in();
    if (!is_card || Clock::now() >= build_->asked_at + longest_wait_to_build) return true;
    return !has_memory_overclock() &&
           (wanted_controls().memory_offset_mhz <= 0 || build_->readings >= readings_to_see_a_change);
}

void CardControls::end_dataset_build() {
    if (std::exchange(build_, std::nullopt)) apply(algorithm_);
}

std::optional<Problem> CardControls::check_heat(const std::string& label) {
    const hardware::Ranges ranges = ranges_.value_or(hardware::Ranges{});
    core_heat_.update(reading_ ? reading_->temp_c : std::nullopt,
                      settings_.stop_temp_c.value_or(hardware::default_stop_temp_c(ranges)),
                      settings_.resume_temp_c);
    memory_heat_.update(reading_ ? reading_->memory_temp_c : std::nullopt,
                        settings_.stop_memory_temp_c.value_or(hardware::default_stop_memory_temp_c(ranges)));
    if (!hot()) return std::nullopt;

    const Thermostat& sensor = core_heat_.hot() ? core_heat_ : memory_heat_;
    const char* part = core_heat_.hot() ? "it" : "its memory";
    return Problem{.kind = "hot",
                   .subject = label,
                   .text = formatted("{} has reached {:g} C; pausing it until it is down to {:g} C", part,
                                     sensor.peak_c(), sensor.resume_c()),
                   .topic = "hot",
                   .notice = formatted("card {} is too hot, and is paused until {} is down to {:g} C",
                                       identity_.index, part, sensor.resume_c())};
}

const std::string* CardControls::why_lacking(std::string_view key) const {
    return ranges_ ? ranges_->why_lacking(key) : nullptr;
}

std::vector<Problem> CardControls::shortfalls(const std::string& label) const {
    std::vector<Problem> problems;
    const auto add = [&](const std::string& text) { problems.push_back({"hardware", label, text}); };
    if (const std::string* why = why_lacking("stop_temp_c");
        why != nullptr && settings_.stop_temp_c != config::never_too_hot)
        add("it has no temperature sensor, and so no heat protection from adit: " + *why);
    if (const std::string* why = why_lacking("stop_memory_temp_c");
        why != nullptr && unless_off(settings_.stop_memory_temp_c))
        add("stop_memory_temp_c has no effect: " + *why);
    if (power_share_w_ && !may_be_capped()) {
        add(formatted(
            "the power cap counts its limit in full, and does not lower it until a [[gpu]] entry with "
            "match = \"{}\" sets power_limit_w",
            identity_.pci));
    }
    // The config's warnings have this in the log.
    if (const std::string text = config::withheld_warning(config_.gpus, identity_); !text.empty())
        problems.push_back(
            {.kind = "config", .subject = label, .text = text, .level = std::nullopt, .notice = text});
    return problems;
}

bool CardControls::lacks_temperature() const {
    if (why_lacking("stop_temp_c") != nullptr) return false;
    return !lost() && (!reading_ || !reading_->temp_c || (has_memory_sensor_ && !reading_->memory_temp_c));
}

hardware::Controls CardControls::configured_for(const algo::Algorithm* algorithm) const {
    return backed_off(config::settings_for(config_.gpus, identity_, algorithm).controls, steps_backed_off());
}

std::optional<PowerNeed> CardControls::power_need() const {
    const std::optional<double> reported_w = reading_ ? reading_->power_limit_w : std::nullopt;
    if (!ranges_ || !ranges_->power_limit_w || !ranges_->default_power_limit_w ||
        !(trial_ || may_be_capped()))
        return reported_w ? std::optional(PowerNeed{*reported_w, *reported_w, reported_w}) : std::nullopt;
    if (trial_) {
        const double watts =
            std::optional<double>((*trial_)[tune::power_limit]).value_or(*ranges_->default_power_limit_w);
        return PowerNeed{watts, watts, reported_w};
    }
    const auto [least_w, most_w] = *ranges_->power_limit_w;
    const double wanted_w = settings_.controls.power_limit_w.value_or(*ranges_->default_power_limit_w);
    return PowerNeed{least_w, std::max(least_w, std::min(wanted_w, most_w)), reported_w};
}

std::optional<Fault> CardControls::take(const std::vector<hardware::Reading>& readings) {
    using Health = hardware::Reading::Health;
    const auto own = std::ranges::find(readings, identity_.pci, &hardware::Reading::pci);
    reading_ = own != readings.end() ? std::optional(*own) : std::nullopt;
    const Health before = health_;
    if (reading_) {
        absences_ = 0;
        driver_ = reading_->driver;
        health_ = reading_->health;
        if (!ranges_ || reading_->temp_c || reading_->power_limit_w) ranges_ = reading_->ranges;
        has_memory_sensor_ = has_memory_sensor_ || reading_->memory_temp_c;
        if (build_) ++build_->readings;
        // After a change that failed the helper reports no offset, and the old one may still hold.
        const std::optional<int> offset = reading_->in_force.value_or(hardware::Controls{}).memory_offset_mhz;
        if (offset || !wanted_controls().memory_offset_mhz) memory_offset_in_force_ = offset.value_or(0);
    } else if (ranges_ && hardware::lists_cards_of(readings, driver_) &&
               ++absences_ == absences_of_a_lost_card) {
        health_ = Health::lost;
    }
    if (health_ == before || health_ == Health::healthy) return std::nullopt;
    if (lost())
        return Fault{Fault::Kind::missing, "it has fallen off the bus (check its riser and power)",
                     Recovery::reboot};
    return Fault{Fault::Kind::driver_event, "the driver says that it needs a reset", Recovery::reset};
}

void CardControls::vet(const config::Config& config) const {
    if (!ranges_) return;
    for (const pool::Settings& pool : config.pools) {
        const config::GpuSettings settings = config::settings_for(config.gpus, identity_, pool.algorithm);
        for (const hardware::Refusal& refusal : hardware::out_of_range(settings.controls, *ranges_)) {
            throw config::Error(formatted("{}: {} (card {}, {})", settings.places.at(refusal.key),
                                          refusal.problem, identity_.index, identity_.name));
        }
    }
}

bool CardControls::can_back_off() const {
    hardware::Controls controls = backed_off(settings_.controls, steps_backed_off());
    if (why_lacking("core_offset_mhz") != nullptr) controls.core_offset_mhz.reset();
    if (why_lacking("memory_offset_mhz") != nullptr) controls.memory_offset_mhz.reset();
    return !identity_.pci.empty() && is_overclocked(controls);
}

void CardControls::back_off() {
    machine_.state().set_back_off(stored_key(), {overclock_text(), steps_backed_off() + 1});
    apply(algorithm_);
}

int CardControls::steps_backed_off() const {
    const WatchdogState::BackOff remembered = machine_.state().back_off(stored_key());
    return remembered.overclock == overclock_text() ? remembered.steps : 0;
}

std::string CardControls::overclock_text() const {
    std::string text;
    for (const config::GpuEntry& entry : config_.gpus) {
        const hardware::Controls& controls = entry.settings.controls;
        if (!entry.may_tune(identity_) || !(controls.core_offset_mhz || controls.memory_offset_mhz)) continue;
        text += formatted("{} {:+} {:+};", entry.algorithm != nullptr ? entry.algorithm->name : "all",
                          controls.core_offset_mhz.value_or(0), controls.memory_offset_mhz.value_or(0));
    }
    return text;
}

}  // namespace adit::rig
