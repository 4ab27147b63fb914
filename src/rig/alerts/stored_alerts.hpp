#pragma once

#include "rig/alerts/pace.hpp"
#include "rig/alerts/trouble_board.hpp"

namespace adit::rig::alerts {

/// A hash of the URL, which is a secret.
using TargetId = uint64_t;

/// What the next run needs in order to say that a trouble is over, and to tell nothing twice.
struct StoredAlerts {
    struct Target {
        TargetId id = 0;
        std::string name;
        Bookmark bookmark;
        Pace::Debt debt;
    };

    TroubleBoard::Contents board;
    std::vector<Target> targets;
};

/// One moment on both clocks. Only the calendar says how long the miner did not run.
struct Moment {
    Instant instant;
    int64_t unix_time = 0;
};

std::string to_text(const StoredAlerts& stored, Moment now);

/// Throws std::exception for a damaged text.
StoredAlerts parse_stored_alerts(std::string_view text, Moment now);

}  // namespace adit::rig::alerts
