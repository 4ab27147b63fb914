#include "rig/alerts/trouble.hpp"

#include <algorithm>

#include "platform/text.hpp"
#include "rig/incidents/incident.hpp"

namespace adit::rig::alerts {
namespace {

constexpr size_t max_subject_bytes = 100;
constexpr size_t max_detail_bytes = 400;

/// The cards of a slow backend join while the others already mine.
constexpr double time_to_list_cards_s = 120;

/// A source of prices that does not answer is found out only after its timeout.
constexpr double time_to_fetch_prices_s = 40;

/// A subject such as "GPU 3" or "card 3, ALGO" gets the card's model and address after its number.
Matter matter_of(const std::string& kind, const std::string& subject, const Snapshot& rig) {
    const std::string label = subject.substr(0, subject.find(','));
    for (const DeviceSnapshot& card : rig.devices) {
        const auto is_its_label = [&](const char* word) {
            return label == formatted("{} {}", word, card.index);
        };
        if (!is_its_label("GPU") && !is_its_label("CPU") && !is_its_label("card")) continue;
        return {kind,
                formatted("{} ({}{}{}){}", label, platform::printable(card.name, max_subject_bytes),
                          card.pci.empty() ? "" : ", ", card.pci, subject.substr(label.size())),
                card.index, card.pci};
    }
    return {kind, subject == "rig" ? "" : platform::printable(subject, max_subject_bytes)};
}

Cure cure_for(const Problem& problem, bool lasts) {
    if (problem.stops_card) return Cure::card_works;
    if (problem.kind == "pool") return Cure::pool_works;
    if (problem.kind == "crash") return Cure::rig_works;
    if (problem.stops_rig) return Cure::next_run;
    return lasts ? Cure::release : Cure::none;
}

bool works(const Snapshot& rig) {
    return rig.state == "mining" || rig.state == "tuning" || rig.state == "paused";
}

Health health_of_card(const Matter& matter, const Snapshot& rig) {
    const auto card = matter.pci.empty() ? std::ranges::find(rig.devices, matter.card, &DeviceSnapshot::index)
                                         : std::ranges::find(rig.devices, matter.pci, &DeviceSnapshot::pci);
    if (card == rig.devices.end())
        return works(rig) && rig.missing.empty() && rig.uptime_s >= time_to_list_cards_s ? Health::gone
                                                                                         : Health::bad;
    // A card that hangs has work too, but no rate.
    const bool is_back =
        card->state == "mining" ? card->rate > 0 : card->state == "tuning" || card->state == "paused";
    return is_back ? Health::good : Health::bad;
}

Health health_of_pool(const Matter& matter, const Snapshot& rig) {
    const std::string name = matter.subject.substr(matter.subject.find(' ') + 1);
    const auto pool = std::ranges::find_if(rig.pools, [&](const PoolSnapshot& each) {
        return platform::printable(each.name, max_subject_bytes - sizeof "pool") == name;
    });
    if (pool == rig.pools.end() || pool->state == "standby") return works(rig) ? Health::gone : Health::bad;
    return pool->state == "mining" ? Health::good : Health::bad;
}

}  // namespace

Serial Trouble::last_serial() const {
    return std::max(over_serial, std::ranges::max(details, {}, &Detail::serial).serial);
}

std::optional<Alarm> alarm_for(const Problem& problem, bool lasts, const Snapshot& rig) {
    if (problem.kind == "stop" || Incident{.kind = problem.kind}.is_note()) return std::nullopt;
    const Cure cure = cure_for(problem, lasts);
    // One fault of a card often shows in several ways. What has no end stays apart from what has.
    const std::string kind = problem.stops_card   ? "card"
                             : cure == Cure::none ? problem.kind + " event"
                                                  : problem.kind;
    // A bad pool fails in ever new ways, which is no news.
    const std::string& topic = cure == Cure::pool_works ? kind
                               : problem.topic.empty()  ? problem.text
                                                        : problem.topic;
    return Alarm{.matter = matter_of(kind, problem.subject, rig),
                 .cure = cure,
                 .detail = {.topic = platform::printable(topic, max_detail_bytes),
                            .text = platform::printable(problem.text, max_detail_bytes),
                            .is_severe = problem.level == log::Level::error}};
}

Health health_of(const Trouble& trouble, const Snapshot& rig) {
    switch (trouble.cure) {
        case Cure::card_works: return health_of_card(trouble.matter, rig);
        case Cure::pool_works: return health_of_pool(trouble.matter, rig);
        case Cure::release:
            // Mining at a backup also ends when that fails too.
            if (!trouble.is_from_last_run && trouble.matter.kind != "spare") return Health::good;
            // If it were still there, it would have been raised again by the time that things work.
            if (trouble.matter.card) return health_of_card(trouble.matter, rig);
            if (trouble.matter.kind == "prices" && rig.uptime_s < time_to_fetch_prices_s) return Health::bad;
            break;
        case Cure::next_run:
            if (!trouble.is_from_last_run) return Health::bad;
            break;
        case Cure::none:
        case Cure::rig_works: break;
    }
    return works(rig) ? Health::good : Health::bad;
}

}  // namespace adit::rig::alerts
