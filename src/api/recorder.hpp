#pragma once

#include "api/week_history.hpp"
#include "platform/state_file.hpp"
#include "rig/incidents/incident_log.hpp"

namespace adit::api {

/// Fills the histories while it lives, and keeps them in the state folder.
class Recorder {
public:
    Recorder(const platform::StateFolder& state, std::function<rig::Snapshot()> snapshot,
             const rig::IncidentLog& incidents);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() { save(true); }

    /// The answer for /history or a path below it, if there is one. It is made once for each sample, however
    /// often it is asked for.
    std::optional<std::string> json(std::string_view path);

private:
    std::optional<std::string> make_json(std::string_view path);
    void sample();
    void save(bool is_last);

    std::function<rig::Snapshot()> snapshot_;
    const rig::IncidentLog& incidents_;
    WeekHistory history_;
    std::map<std::string, std::string, std::less<>> answers_;  ///< By path.
    platform::StateFile day_file_;
    platform::StateFile week_file_;
    platform::StateFile recent_file_;
    platform::Timer sample_timer_;
    platform::Timer save_timer_;
};

}  // namespace adit::api
