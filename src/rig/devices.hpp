#pragma once

#include <list>
#include "backend/backend.hpp"
#include "config/config.hpp"
#include "platform/child.hpp"

namespace adit::rig {

/// A card, or a share of the CPU that stands in for one.
struct Device {
    size_t index = 0;
    backend::DeviceInfo info;

    config::CardIdentity identity() const { return {index, info.pci, info.uuid, info.name}; }

    /// Such as "GPU 3", for the log.
    std::string label() const { return (info.is_card() ? "GPU " : "CPU ") + std::to_string(index); }
};

struct CardList {
    std::vector<backend::DeviceInfo> cards;
    std::string failure;     ///< Why there are none, and what to do.
    bool permanent = false;  ///< Neither waiting nor a reboot is likely to help.
};

/// The lists of several backends as one. Cards keep the order of their backends, and one that two of them
/// list goes to the first that can use it. It is a failure only if none has a card.
CardList merged(const std::vector<CardList>& lists);

/// Has a child process list each backend's cards, since a driver can hang or crash.
class CardLister {
public:
    /// `backend` is one's name, or `config::any_backend`.
    CardLister(platform::Loop& loop, const std::string& backend,
               std::function<void(const CardList&)> on_list);

    /// While a child is stuck in a driver, it starts no other for that backend.
    void start();

private:
    struct Listing {
        std::string backend;
        std::optional<platform::Child> child;
        std::optional<CardList> reported;
        std::optional<CardList> result;
    };

    void start(Listing& listing);
    void time_out();
    void finish_if_whole();

    platform::Loop& loop_;
    std::function<void(const CardList&)> on_list_;
    std::list<Listing> listings_;
    platform::Timer timeout_{loop_, [this] { time_out(); }};
};

/// Runs the loop until the list is there.
CardList find_cards(platform::Loop& loop, const std::string& backend);

std::vector<Device> numbered(const std::vector<backend::DeviceInfo>& devices);

/// CPU workers stand for cards only where a test has named an NVML of its own, so no real card is touched.
inline bool has_nvml_stand_in() {
    return std::getenv("ADIT_NVML") != nullptr;
}

struct Selection {
    std::vector<Device> devices;
    std::vector<std::string> missing;
    std::string repeated;  ///< Such as "GPU 0 is named twice". Empty if none is.
};

/// `wanted` holds numbers and PCI addresses. With none, that is all but those that are used only if named.
Selection select_devices(const std::vector<Device>& all, const std::vector<std::string>& wanted);

/// The same, without the cards for which this build has no code.
Selection select_usable_devices(const std::vector<Device>& all, const std::vector<std::string>& wanted);

config::Error no_such_device(const std::vector<Device>& all, const std::string& name);

}  // namespace adit::rig
