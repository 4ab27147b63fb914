// What `adit fleet` makes of the rigs' answers.
#pragma once

#include "rig/snapshot.hpp"

namespace adit::cli {

struct RigAnswer {
    std::string address;  ///< As the owner gave it.
    std::optional<rig::Snapshot> status;
    std::string error;  ///< Why there is no status.

    /// It has answered, is healthy, and reports no trouble.
    bool is_well() const;
};

/// A heading, a line for each rig, and the totals.
std::vector<std::string> fleet_table(const std::vector<RigAnswer>& rigs);

/// On one line.
std::string fleet_json(const std::vector<RigAnswer>& rigs);

}  // namespace adit::cli
