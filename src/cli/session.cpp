#include "cli/session.hpp"

#include "platform/log.hpp"

namespace adit::cli {

Session::Session(DeviceOptions options, WithoutCard without_card, bool keep_unusable)
    : options_(std::move(options)) {
    if (backend() != backend::cpu) {
        card_list_ = rig::find_cards(loop_, backend());
        if (card_list_.failure.empty()) choose_among(rig::numbered(card_list_.cards), keep_unusable);
    }
    if (!card_list_.failure.empty()) {
        if (without_card == WithoutCard::go_on) return;
        if (backend() != config::any_backend) throw std::runtime_error(card_list_.failure);
        log::warning("using the CPU, which is far slower: {}", card_list_.failure);
    }
    if (devices_.empty()) choose_among(rig::numbered(backend::find(backend::cpu)->list()), keep_unusable);
}

void Session::choose_among(std::vector<rig::Device> all, bool keep_unusable) {
    auto [chosen, missing, repeated] = rig::select_devices(all, options_.devices);
    if (!missing.empty()) throw rig::no_such_device(all, missing.front());
    if (!repeated.empty()) throw config::Error(repeated);
    const auto unusable = [&](const rig::Device& device) {
        return !keep_unusable && !device.info.problem.empty();
    };
    const auto problem = [](const rig::Device& device) {
        return formatted("{} ({}): {}", device.label(), device.info.name, device.info.problem);
    };
    if (std::ranges::all_of(chosen, unusable)) {
        card_list_ = {
            .failure = chosen.empty() ? "its only cards must be named with -d" : problem(chosen.front()),
            .permanent = true};
        return;
    }
    for (const rig::Device& device : chosen) {
        if (unusable(device)) log::error("{}", problem(device));
    }
    std::erase_if(chosen, unusable);
    all_devices_ = std::move(all);
    devices_ = std::move(chosen);
}

void Session::run_offline(rig::WorkerProcess::Events events,
                          const std::function<void(const rig::WorkerProcess&)>& on_unfit) {
    events.on_fault = [&](const rig::WorkerProcess& worker, const rig::Fault& fault, bool permanent) {
        const std::string text = worker.device().label() + ": " + fault.text;
        if (!permanent || !on_unfit) throw std::runtime_error(text);
        log::warning("{}", text);
        on_unfit(worker);
    };
    rig::WorkerLauncher launcher(loop_);
    for (const rig::Device& device : devices_)
        launcher.add(device, {.overrides = options_.overrides}, events);
    loop_.run();
}

std::vector<const algo::Algorithm*> chosen_algorithms(const Options& options, const Session& session) {
    if (options.algorithm != nullptr) return {options.algorithm};
    std::vector<const algo::Algorithm*> chosen;
    const bool has_cards = session.devices().front().info.is_card();
    for (const algo::Algorithm* algorithm : algo::all()) {
        if (algorithm->name == algorithm->kernel && !algorithm->is_test_size &&
            (has_cards || !algorithm->needs_much_memory))
            chosen.push_back(algorithm);
    }
    return chosen;
}

void print(std::string_view text) {
    if (!platform::write_all(STDOUT_FILENO, text))
        throw std::system_error(errno, std::generic_category(), "cannot write the result");
}

}  // namespace adit::cli
