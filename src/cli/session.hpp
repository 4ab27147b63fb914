#pragma once

#include "cli/commands.hpp"
#include "platform/stop_signals.hpp"
#include "rig/workers/worker_launcher.hpp"

namespace adit::cli {

/// What the commands that use devices share: the loop, its signals, and the choice of devices.
class Session {
public:
    /// What `auto` means when no card can be used.
    enum class WithoutCard { go_on, use_cpu };

    /// With `keep_unusable`, cards for which this build has no code stay in the list.
    Session(DeviceOptions options, WithoutCard without_card, bool keep_unusable = false);

    platform::Loop& loop() { return loop_; }
    const std::vector<rig::Device>& devices() const { return devices_; }
    const std::vector<rig::Device>& all_devices() const { return all_devices_; }
    /// Why there are no devices, if it went on without.
    const rig::CardList& card_list() const { return card_list_; }

    const DeviceOptions& options() const { return options_; }
    std::string backend() const { return options_.backend.value_or(config::any_backend); }

    /// Runs workers on the devices until one of the events stops the loop. A worker's fault is fatal, but
    /// `on_unfit` may take over for a card that can never run the algorithm, as for want of memory.
    void run_offline(rig::WorkerProcess::Events events,
                     const std::function<void(const rig::WorkerProcess&)>& on_unfit = {});

private:
    void choose_among(std::vector<rig::Device> all, bool keep_unusable);

    DeviceOptions options_;
    platform::Loop loop_;
    platform::StopSignals signals_{loop_};
    rig::CardList card_list_;
    std::vector<rig::Device> all_devices_;
    std::vector<rig::Device> devices_;
};

/// The one that `-a` names, or all that coins use and the devices can mine at a useful rate.
std::vector<const algo::Algorithm*> chosen_algorithms(const Options& options, const Session& session);

/// Writes to standard output at once, and throws if that fails.
void print(std::string_view text);

}  // namespace adit::cli
