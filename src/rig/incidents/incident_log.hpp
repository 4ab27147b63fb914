#pragma once

#include <list>
#include <map>
#include <memory>

#include "config/config.hpp"
#include "platform/log.hpp"
#include "platform/state_file.hpp"
#include "platform/throttle.hpp"
#include "rig/incidents/condition.hpp"
#include "rig/incidents/incident.hpp"

namespace adit::rig {

namespace alerts {
class Sender;
}

/// Tells the owner what went wrong: in the log, in a record that survives a reboot, and in alerts. One that
/// repeats is counted and not sent again, which saves writes to the disk and alerts to the phone.
class IncidentLog {
public:
    static constexpr size_t capacity = 200;
    static constexpr size_t note_capacity = 60;  ///< Besides.

    /// Names an incident of the record while it is there.
    using Id = uint64_t;

    /// Loads the stored record, and from then on reports all trouble with that folder.
    IncidentLog(platform::StateFolder& state, const config::Config& config);
    IncidentLog(const IncidentLog&) = delete;
    IncidentLog& operator=(const IncidentLog&) = delete;
    ~IncidentLog();

    void configure(const config::Config& config);

    /// For what happens at one moment. What lasts is a `Condition`.
    void report(const Problem& problem);

    /// The problem has lasted for `so_far` already, and goes on until `end`.
    Id begin(const Problem& problem, Duration so_far = {});
    void update(Id id, const Problem& problem);

    /// Returns how long it lasted.
    Duration end(Id id);

    // For what an earlier run could not record itself.

    /// As `begin`, at a time on the calendar.
    Id begin_at(const Problem& problem, int64_t time);
    /// Also moves an end that it has set before.
    void end_at(Id id, int64_t time);
    std::map<Id, Incident> ongoing() const;

    /// Starts to write what has not been written.
    void save();
    /// Blocks until it has been tried.
    void flush();

    std::vector<Incident> all() const;

    /// A line for each problem that lasts at present.
    std::vector<std::string> notices() const;

    alerts::Sender& alerts() { return *alerts_; }

private:
    struct Entry {
        Id id = 0;
        Incident incident;  ///< Its duration leaves out a time that is still going on.
        Instant seen_at;    ///< When it last began, happened or ended.
        std::string notice;
    };

    void load();
    Entry& record(const Problem& problem, int64_t time, bool lasts);
    void make_room_for(const Incident& incident);
    Entry* find(Id id);
    void changed(const Incident& incident, bool is_news);

    std::string rig_name_;
    std::unique_ptr<alerts::Sender> alerts_;
    std::list<Entry> entries_;
    Id last_id_ = 0;

    platform::StateFile file_;
    platform::StateFile details_file_;
    std::optional<Instant> save_due_at_;
    Instant saved_at_ = Instant::min();
    platform::Throttle quick_saves_{60, std::chrono::hours(6)};
    platform::Timer save_timer_;

    std::map<std::string, Condition> unwritable_;  ///< By file.
};

}  // namespace adit::rig
