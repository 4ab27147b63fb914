#include "doctor/algorithm_checks.hpp"

#include "platform/text.hpp"

namespace adit::doctor {
namespace {

using Algorithms = std::vector<const algo::Algorithm*>;

constexpr uint64_t driver_reserve_mib = 256;

/// With the dataset of its largest coin, as it is today.
uint64_t memory_needed_mib(const algo::Algorithm& algorithm, int64_t time) {
    std::mt19937 random{std::random_device{}()};
    return algorithm.memory_mib(algorithm.random_input(random, algorithm.height_at(time))) +
           driver_reserve_mib;
}

/// A smaller coin's dataset may fit where the estimate does not.
bool is_mining(const Facts& facts, const rig::Device& device, const algo::Algorithm& algorithm) {
    return facts.miner.status && std::ranges::any_of(facts.miner.status->devices, [&](const auto& card) {
               return card.pci == device.info.pci && card.algo == algorithm.name && card.rate > 0;
           });
}

bool has_memory_for(const Facts& facts, const rig::Device& device, const algo::Algorithm& algorithm) {
    return device.info.memory_mib >= memory_needed_mib(algorithm, facts.time) ||
           is_mining(facts, device, algorithm);
}

/// Each kernel that coins use, once.
Algorithms coin_algorithms() {
    Algorithms all;
    std::ranges::copy_if(algo::all(), std::back_inserter(all), [](const algo::Algorithm* each) {
        return each->name == each->kernel && !each->is_test_size;
    });
    return all;
}

/// In order of priority.
Algorithms pool_algorithms(const config::Config& config, const rig::Device& device) {
    Algorithms all;
    const auto add = [&](const pool::Settings& pool) {
        if (std::ranges::count(all, pool.algorithm) == 0) all.push_back(pool.algorithm);
    };
    if (const auto places = config::settings_for(config.gpus, device.identity(), nullptr).pools) {
        for (const size_t place : *places) add(config.pools[place]);
    } else {
        std::ranges::for_each(config.pools, add);
    }
    return all;
}

Algorithms fitting_among(Algorithms algorithms, const Facts& facts, const rig::Device& device) {
    std::erase_if(algorithms, [&](const algo::Algorithm* each) {
        return !facts.has_kernel(device, *each) || !has_memory_for(facts, device, *each);
    });
    return algorithms;
}

std::string names_of(const Algorithms& algorithms) {
    std::vector<std::string_view> names;
    std::ranges::transform(algorithms, std::back_inserter(names), &algo::Algorithm::name);
    return platform::joined(names);
}

Findings check_all_algorithms(const Facts& facts, const rig::Device& device) {
    const Algorithms fitting = fitting_algorithms(facts, device);
    Algorithms too_large = coin_algorithms();
    std::erase_if(too_large, [&](const algo::Algorithm* each) {
        return !facts.has_kernel(device, *each) || has_memory_for(facts, device, *each);
    });
    Findings findings{fitting.empty() ? problem("no algorithm of this build fits it")
                                      : note("it can mine " + names_of(fitting))};
    if (!too_large.empty())
        findings.push_back(
            note(formatted("its {} MiB are too little for {}", device.info.memory_mib, names_of(too_large))));
    return findings;
}

}  // namespace

Algorithms fitting_algorithms(const Facts& facts, const rig::Device& device) {
    return fitting_among(facts.config ? pool_algorithms(*facts.config, device) : coin_algorithms(), facts,
                         device);
}

Findings check_algorithms(const Facts& facts, const rig::Device& device) {
    if (!facts.config) return check_all_algorithms(facts, device);
    const Algorithms fitting = fitting_algorithms(facts, device);
    const Algorithms pools = pool_algorithms(*facts.config, device);
    Findings findings;
    for (const algo::Algorithm* algorithm : pools) {
        if (std::ranges::count(fitting, algorithm) > 0) continue;
        findings.push_back(
            {fitting.empty() ? Finding::Severity::problem : Finding::Severity::warning,
             facts.has_kernel(device, *algorithm)
                 ? formatted("it has too little memory for {}: {} MiB, of about {} MiB", algorithm->name,
                             device.info.memory_mib, memory_needed_mib(*algorithm, facts.time))
                 : formatted("the {} backend has no kernel for {}", device.info.backend, algorithm->name)});
    }
    if (findings.empty()) return findings;

    const Algorithms others = fitting_among(coin_algorithms(), facts, device);
    findings.back().fix =
        !fitting.empty()
            ? formatted("it mines {} instead; to make that its plan, name its pools in a [[gpu]] entry",
                        names_of(fitting))
        : others.empty()
            ? "leave it out with rig.devices"
            : formatted("add a pool for one of {}, or leave it out with rig.devices", names_of(others));
    return findings;
}

}  // namespace adit::doctor
