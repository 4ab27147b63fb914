#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rig/incidents/condition.hpp"
#include "rig/snapshot.hpp"

namespace adit::rig::alerts {

/// What shows that a trouble is over. The numbers are stored.
enum class Cure {
    none,        ///< It happened once, and has no end.
    release,     ///< Its conditions are cleared.
    card_works,  ///< For this and the next two, once its conditions are cleared.
    pool_works,
    rig_works,
    next_run,  ///< The rig works after the miner's next start.
};

/// Counts up with each piece of news. One number thus says all that a target has been told.
using Serial = uint64_t;

/// What a trouble is about. Incidents with the same are one trouble.
struct Matter {
    std::string kind;
    std::string subject;  ///< With a card's model and PCI address. Empty for the rig.
    std::optional<size_t> card;
    std::string pci;

    /// A card's number changes when another is missing.
    bool is_same(const Matter& other) const {
        return kind == other.kind && (pci.empty() ? subject == other.subject : pci == other.pci);
    }
};

/// One of the things that happened in a trouble, such as a step of a card's recovery.
struct Detail {
    std::string topic;
    std::string text;
    bool is_severe = false;
    Serial serial = 0;
    Instant at;
};

/// An incident, as the alerts see it.
struct Alarm {
    Matter matter;
    Cure cure = Cure::none;
    Detail detail;
    Duration so_far{};
    std::optional<uint64_t> condition;  ///< The incident, if it lasts until it is released.
};

/// From the first incident until things have stayed well for a while.
struct Trouble {
    Matter matter;
    Cure cure = Cure::none;
    std::vector<Detail> details;  ///< Never empty. The latest is last.
    uint64_t count = 0;
    Instant began_at;
    Instant raised_at;  ///< The last time.

    std::optional<Instant> cleared_at;
    Duration settle{};     ///< For how long it has to stay cleared.
    size_t relapses = 0;   ///< With those of the troubles just before it.
    bool is_gone = false;  ///< Its card or pool was not cured, but is no longer in use.
    Serial over_serial = 0;
    Instant over_at;

    // Not stored:
    std::set<uint64_t> conditions;
    bool is_from_last_run = false;

    bool is_over() const { return over_serial != 0; }
    bool is_open() const { return cure != Cure::none && !is_over(); }
    Serial last_serial() const;
};

/// Names the card from the snapshot. Nothing for an incident that is no trouble.
std::optional<Alarm> alarm_for(const Problem& problem, bool lasts, const Snapshot& rig);

enum class Health { bad, good, gone };

/// Of the card, pool or rig that has to work for the trouble to be over.
Health health_of(const Trouble& trouble, const Snapshot& rig);

}  // namespace adit::rig::alerts
