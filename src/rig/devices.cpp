#include "rig/devices.hpp"

#include "platform/format.hpp"
#include "platform/text.hpp"
#include "worker/messages.hpp"

namespace adit::rig {
namespace {

constexpr Duration listing_timeout = std::chrono::seconds(60);

bool is_named(const Device& device, const std::string& name) {
    return name == std::to_string(device.index) || config::names_pci(name, device.info.pci);
}

}  // namespace

CardList merged(const std::vector<CardList>& lists) {
    CardList all;
    for (const CardList& list : lists) {
        for (const backend::DeviceInfo& card : list.cards) {
            const auto twin = std::ranges::find(all.cards, card.pci, &backend::DeviceInfo::pci);
            if (card.pci.empty() || twin == all.cards.end() || twin->backend == card.backend) {
                all.cards.push_back(card);
            } else if (!twin->problem.empty() && card.problem.empty()) {
                *twin = card;
            }
        }
    }
    if (!all.cards.empty()) return all;
    // A driver in a fault matters more than one that is not installed.
    const auto passing = std::ranges::find(lists, false, &CardList::permanent);
    return passing != lists.end() ? *passing : lists.front();
}

CardLister::CardLister(platform::Loop& loop, const std::string& backend,
                       std::function<void(const CardList&)> on_list)
    : loop_(loop), on_list_(std::move(on_list)) {
    for (const backend::Backend* each : backend::all()) {
        if (backend == config::any_backend ? each->name() != backend::cpu : each->name() == backend)
            listings_.emplace_back().backend = each->name();
    }
}

void CardLister::start() {
    for (Listing& listing : listings_) {
        if (!listing.child) start(listing);
    }
}

void CardLister::start(Listing& listing) {
    listing.reported.reset();
    listing.result.reset();
    const auto on_line = [&listing](std::string_view line) {
        const worker::Report report = worker::decode_report(line);
        const auto* failure = std::get_if<worker::Failure>(&report);
        listing.reported = failure != nullptr
                               ? CardList{.failure = failure->reason, .permanent = failure->permanent}
                               : CardList{std::get<worker::Cards>(report).cards};
    };
    const auto on_exit = [this, &listing](const std::string& how) {
        listing.child.reset();
        if (!listing.result) {
            listing.result = listing.reported.value_or(
                CardList{.failure = "the process that lists the cards " + how + "; check the cards' driver"});
        }
        finish_if_whole();
    };
    listing.child.emplace(loop_, std::vector<std::string>{"worker", "--list", "--backend", listing.backend},
                          "", platform::Child::Events{on_line, on_exit});
    timeout_.start(listing_timeout);
}

void CardLister::time_out() {
    for (Listing& listing : listings_) {
        if (listing.result) continue;
        listing.child->kill();
        listing.result = {.failure = "the cards' driver does not answer; check the kernel log, or reboot"};
    }
    finish_if_whole();
}

void CardLister::finish_if_whole() {
    std::vector<CardList> lists;
    for (const Listing& listing : listings_) {
        if (!listing.result) return;
        lists.push_back(*listing.result);
    }
    timeout_.stop();
    on_list_(merged(lists));
}

CardList find_cards(platform::Loop& loop, const std::string& backend) {
    CardList found;
    CardLister lister(loop, backend, [&](const CardList& list) {
        found = list;
        loop.stop();
    });
    lister.start();
    loop.run();
    return found;
}

std::vector<Device> numbered(const std::vector<backend::DeviceInfo>& devices) {
    std::vector<Device> all;
    all.reserve(devices.size());
    for (const backend::DeviceInfo& device : devices) all.push_back({all.size(), device});
    return all;
}

Selection select_devices(const std::vector<Device>& all, const std::vector<std::string>& wanted) {
    Selection selection;
    for (const Device& device : all) {
        if (wanted.empty() && !device.info.only_if_named) selection.devices.push_back(device);
    }
    for (const std::string& entry : wanted) {
        const std::string name = platform::lower_case(platform::trimmed(entry));
        const auto device =
            std::ranges::find_if(all, [&](const Device& known) { return is_named(known, name); });
        if (device == all.end()) {
            selection.missing.push_back(entry);
        } else if (std::ranges::count(selection.devices, device->index, &Device::index) > 0) {
            selection.repeated = device->label() + " is named twice";
        } else {
            selection.devices.push_back(*device);
        }
    }
    std::ranges::sort(selection.devices, {}, &Device::index);
    return selection;
}

Selection select_usable_devices(const std::vector<Device>& all, const std::vector<std::string>& wanted) {
    Selection selection = select_devices(all, wanted);
    std::erase_if(selection.devices, [](const Device& device) { return !device.info.problem.empty(); });
    return selection;
}

config::Error no_such_device(const std::vector<Device>& all, const std::string& name) {
    return config::Error{
        formatted("there is no device '{}'; the numbers go from 0 to {}", name, all.size() - 1)};
}

}  // namespace adit::rig
