#include "rig/devices.hpp"

#include "platform/format.hpp"
#include "platform/text.hpp"
#include "worker/messages.hpp"

namespace adit::rig {
namespace {

constexpr Duration listing_timeout = std::chrono::seconds(60);
constexpr size_t max_cpu_workers = 64;

bool is_named(const Device& device, const std::string& name) {
    return name == std::to_string(device.index) || config::names_pci(name, device.card.pci);
}

}  // namespace

CardLister::CardLister(platform::Loop& loop, std::function<void(const CardList&)> on_list)
    : loop_(loop), on_list_(std::move(on_list)), timeout_(loop, [this] {
          child_->kill();
          list_ = {.failure = "the NVIDIA driver does not answer; check the kernel log, or reboot"};
          on_list_(*list_);
      }) {}

void CardLister::start() {
    if (child_) return;
    list_.reset();
    const auto on_line = [this](std::string_view line) {
        const worker::Report report = worker::decode_report(line);
        const auto* failure = std::get_if<worker::Failure>(&report);
        list_ = failure != nullptr ? CardList{.failure = failure->reason, .permanent = failure->permanent}
                                   : CardList{std::get<worker::Cards>(report).cards};
    };
    const auto on_exit = [this](const std::string& how) {
        timeout_.stop();
        child_.reset();
        on_list_(list_.value_or(
            CardList{.failure = "the process that lists the cards " + how + "; check the NVIDIA driver"}));
    };
    child_.emplace(loop_, std::vector<std::string>{"worker", "--list"}, "",
                   platform::Child::Events{on_line, on_exit});
    timeout_.start(listing_timeout);
}

CardList find_cards(platform::Loop& loop) {
    CardList found;
    CardLister lister(loop, [&](const CardList& list) {
        found = list;
        loop.stop();
    });
    lister.start();
    loop.run();
    return found;
}

std::vector<Device> cuda_devices(const std::vector<kernels::CardInfo>& cards) {
    std::vector<Device> all;
    all.reserve(cards.size());
    for (const kernels::CardInfo& card : cards) all.push_back({kernels::Backend::cuda, all.size(), card});
    return all;
}

std::vector<Device> cpu_devices() {
    std::vector<Device> all(max_cpu_workers);
    for (size_t index = 0; index < all.size(); ++index) {
        all[index].index = index;
        all[index].card.name = "CPU backend";
    }
    return all;
}

Selection select_devices(const std::vector<Device>& all, const std::vector<std::string>& wanted) {
    if (wanted.empty())
        return {!all.empty() && all.front().backend == kernels::Backend::cpu ? std::vector{all.front()} : all,
                {}};
    Selection selection;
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
    std::erase_if(selection.devices, [](const Device& device) { return !device.card.problem.empty(); });
    return selection;
}

config::Error no_such_device(const std::vector<Device>& all, const std::string& name) {
    return config::Error{
        formatted("there is no device '{}'; the numbers go from 0 to {}", name, all.size() - 1)};
}

}  // namespace adit::rig
