// Finds the dialect of a pool with as few wrong guesses as possible: open-etc-pool bans an address after five
// methods that it does not know.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "pool/dialect.hpp"

namespace adit::pool {

/// What one pool has shown of itself.
struct PoolFacts {
    std::string dialect;            ///< The last that gave a usable job.
    std::set<std::string> unknown;  ///< Dialects whose first method it does not know.
    bool takes_rate_reports = true;

    bool operator==(const PoolFacts&) const = default;
};

/// For all connections of a rig. Pools go by their address and algorithm, so a new login changes nothing.
struct DialectMemory {
    static constexpr size_t max_pools = 256;

    std::map<std::string, PoolFacts> pools;
    std::function<void()> on_change = [] {};

    PoolFacts recall(const Settings& settings) const;
    void remember(const Settings& settings, const PoolFacts& facts);
};

/// What a pool made of the messages of a connection that gave no job.
enum class Response { none, unknown_method, other };

/// In a round, each dialect that the pool may speak is tried once. It is told the time, and touches no
/// socket.
class DialectChooser {
public:
    /// A pool can change its server. All dialects are tried again after so many rounds with no answer, and
    /// after so long with no job.
    static constexpr int max_silent_rounds = 5;
    static constexpr Duration max_time_without_job = std::chrono::hours(24);

    DialectChooser(const Settings& settings, DialectMemory& memory) : settings_(settings), memory_(memory) {}

    const DialectEntry& start_round(Instant now);

    /// The next to try, or null at the end of the round.
    const DialectEntry* failed(Response response, Instant now);

    void got_job();

private:
    const DialectEntry* next();

    const Settings& settings_;
    DialectMemory& memory_;
    std::vector<const DialectEntry*> tried_;
    bool tries_all_ = false;
    int silent_rounds_ = 0;
    std::optional<Instant> failing_since_;
};

}  // namespace adit::pool
