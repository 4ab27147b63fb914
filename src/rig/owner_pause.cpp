#include "rig/owner_pause.hpp"

namespace adit::rig {

std::set<size_t> OwnerPause::set(bool paused, const std::vector<std::string>& names,
                                 const std::map<size_t, Card>& cards) {
    std::vector<Device> devices;
    for (const auto& [index, card] : cards) {
        Device& device = devices.emplace_back(card.worker().device());
        device.info.pci = card.hardware().identity().pci;
        device.info.only_if_named = false;
    }
    const Selection selection = select_devices(devices, names);
    if (!selection.missing.empty())
        throw config::Error(
            formatted("-d: the miner uses no device '{}'; see 'adit status'", selection.missing.front()));

    if (names.empty()) {
        if (of_rig_ != paused || !exceptions_.empty())
            log::info("{}, as asked", paused ? "paused" : "resumed");
        of_rig_ = paused;
        exceptions_.clear();
    }
    std::set<size_t> meant;
    for (const Device& device : selection.devices) {
        meant.insert(device.index);
        if (holds(device.index) == paused) continue;
        if (exceptions_.erase(device.index) == 0) exceptions_.insert(device.index);
        log::info("{}: {}, as asked", device.label(), paused ? "paused" : "resumed");
    }
    return meant;
}

}  // namespace adit::rig
