#pragma once

#include "config/config.hpp"
#include "cuda/cards.hpp"
#include "platform/child.hpp"
#include "scanner.hpp"

namespace adit::rig {

/// A card, or a share of the CPU that stands in for one.
struct Device {
    kernels::Backend backend = kernels::Backend::cpu;
    size_t index = 0;
    kernels::CardInfo card;

    config::CardIdentity identity() const { return {index, card.pci, card.uuid, card.name}; }

    /// Such as "GPU 3", for the log.
    std::string label() const {
        return (backend == kernels::Backend::cuda ? "GPU " : "CPU ") + std::to_string(index);
    }
};

struct CardList {
    std::vector<kernels::CardInfo> cards;
    std::string failure;     ///< Why there are none, and what to do.
    bool permanent = false;  ///< Neither waiting nor a reboot is likely to help.
};

/// Has a child process list the cards, since the driver can hang or crash.
class CardLister {
public:
    CardLister(platform::Loop& loop, std::function<void(const CardList&)> on_list);

    /// While a child is stuck in the driver, it starts no other.
    void start();

private:
    platform::Loop& loop_;
    std::function<void(const CardList&)> on_list_;
    std::optional<platform::Child> child_;
    std::optional<CardList> list_;
    platform::Timer timeout_;
};

/// Runs the loop until the list is there.
CardList find_cards(platform::Loop& loop);

std::vector<Device> cuda_devices(const std::vector<kernels::CardInfo>& cards);
std::vector<Device> cpu_devices();

/// CPU workers stand for cards only where a test has named an NVML of its own, so no real card is touched.
inline bool has_nvml_stand_in() {
    return std::getenv("ADIT_NVML") != nullptr;
}

struct Selection {
    std::vector<Device> devices;
    std::vector<std::string> missing;
    std::string repeated;  ///< Such as "GPU 0 is named twice". Empty if none is.
};

/// `wanted` holds numbers and PCI addresses. With none, that is all cards or one CPU worker.
Selection select_devices(const std::vector<Device>& all, const std::vector<std::string>& wanted);

/// The same, without the cards for which this build has no code.
Selection select_usable_devices(const std::vector<Device>& all, const std::vector<std::string>& wanted);

config::Error no_such_device(const std::vector<Device>& all, const std::string& name);

}  // namespace adit::rig
