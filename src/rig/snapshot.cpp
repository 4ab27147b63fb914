#include "rig/snapshot.hpp"

#include <algorithm>
#include <map>

#include "platform/text.hpp"

namespace adit::rig {
namespace {

void add_known(std::optional<double>& sum, std::optional<double> part) {
    if (part) sum = sum.value_or(0) + *part;
}

std::set<size_t> cards_paused_by(const Snapshot& snapshot, std::string_view cause) {
    std::set<size_t> cards;
    for (const DeviceSnapshot& device : snapshot.devices) {
        if (device.paused_by == cause) cards.insert(device.index);
    }
    return cards;
}

/// Whether all the cards that could mine are paused by the owner's wish.
bool is_paused_card_by_card(const Snapshot& snapshot) {
    const size_t paused =
        cards_paused_by(snapshot, "owner").size() + cards_paused_by(snapshot, "loss").size();
    const auto failed = std::ranges::count(snapshot.devices, "failed", &DeviceSnapshot::state);
    return paused > 0 && paused + static_cast<size_t>(failed) == snapshot.devices.size();
}

}  // namespace

void sum_up_devices(Snapshot& snapshot) {
    for (const DeviceSnapshot& device : snapshot.devices) {
        if (snapshot.algo.empty()) {
            snapshot.algo = device.algo;
            snapshot.unit = device.unit;
        }
        if (device.algo == snapshot.algo) snapshot.rate += device.rate;
        add_known(snapshot.watts, device.watts);
        for (const auto figure : {&MoneySnapshot::revenue_btc_per_day, &MoneySnapshot::revenue_per_day,
                                  &MoneySnapshot::cost_per_day, &MoneySnapshot::profit_per_day})
            add_known(snapshot.money.*figure, device.money.*figure);
        snapshot.wrong += device.wrong;
    }
    const auto any_card = [&](const char* state) {
        return std::ranges::count(snapshot.devices, state, &DeviceSnapshot::state) > 0;
    };
    snapshot.state = snapshot.devices.empty()                                    ? "failed"
                     : is_paused_card_by_card(snapshot)                          ? "paused"
                     : snapshot.algo.empty()                                     ? "connecting"
                     : any_card("mining")                                        ? "mining"
                     : any_card("tuning")                                        ? "tuning"
                     : any_card("idle") || any_card("hot") || any_card("paused") ? "idle"
                     : any_card("starting") || any_card("restarting")            ? "starting"
                                                                                 : "failed";
}

void add_notices(Snapshot& snapshot) {
    std::vector<std::string> lines;
    const auto note = [&](const std::string& line) {
        lines.push_back(line);
        snapshot.notes.push_back(line);
    };
    if (snapshot.config.trial == "running")
        note("the config is on trial until its first pool accepts a share");
    for (const DeviceSnapshot& device : snapshot.devices) {
        if (!device.fault.empty())
            lines.push_back(formatted("card {} is disabled: {}", device.index, device.fault));
        if (device.fault.empty() && !device.hold.empty())
            lines.push_back(
                formatted("card {} is paused by the power cap, as {}", device.index, device.hold));
        if (device.state == "tuning")
            note(formatted("card {} is being tuned, and finds no shares; see 'adit tune --status'",
                           device.index));
        if (!device.preparing.empty()) note(formatted("card {} is {}", device.index, device.preparing));
        if (device.overclock_percent < 100) {
            lines.push_back(formatted("card {} is limited to {}% of its overclock, until you change that",
                                      device.index, device.overclock_percent));
        }
    }
    if (const auto cards = cards_paused_by(snapshot, "owner"); !cards.empty() && snapshot.state != "paused")
        note(cards_text(cards) + ": paused until 'adit resume'");
    if (const auto cards = cards_paused_by(snapshot, "loss"); !cards.empty())
        note(cards_text(cards) + ": resting, as mining would lose money");
    snapshot.notices.insert(snapshot.notices.begin(), lines.begin(), lines.end());
}

std::string cards_text(const std::set<size_t>& cards) {
    std::string numbers;
    for (const size_t card : cards) numbers += formatted("{}{}", numbers.empty() ? "" : ", ", card);
    return (cards.size() == 1 ? "card " : "cards ") + numbers;
}

bool is_healthy(const Snapshot& snapshot) {
    return (snapshot.state == "mining" || snapshot.state == "tuning" || snapshot.state == "paused") &&
           snapshot.config.problem.empty() && snapshot.missing.empty() &&
           std::ranges::count(snapshot.devices, "failed", &DeviceSnapshot::state) == 0;
}

std::string summary(const Snapshot& snapshot) {
    std::map<std::pair<std::string, std::string>, double> rates;  // by algorithm and unit
    for (const DeviceSnapshot& device : snapshot.devices) {
        if (device.state == "mining") rates[{device.algo, device.unit}] += device.rate;
    }
    std::string text = snapshot.state;
    for (const auto& [kind, rate] : rates)
        text += formatted("{} {} at {}", kind == rates.begin()->first ? "" : " and", kind.first,
                          platform::rate_text(rate, kind.second));
    if (snapshot.power.schedule == "pause") {
        text += " by the schedule";
    } else if (snapshot.power.cap_w) {
        text += formatted(", capped at {:g} W", *snapshot.power.cap_w);
    }
    text += formatted("; {} accepted, {} rejected", snapshot.accepted, snapshot.rejected);
    return snapshot.config.problem.empty() ? text : text + "; NOT ON ITS CONFIG FILE, see 'adit status'";
}

}  // namespace adit::rig
