#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace adit::rig {

/// The members' names, but for `topic`, are the fields of `adit incidents --json`. Times are in seconds since
/// 1970.
struct Incident {
    int64_t time = 0;  ///< Of the first time.
    std::string kind;
    std::string subject;  ///< Such as "GPU 3" or "pool main".
    std::string text;     ///< Of the last time.
    uint64_t count = 1;
    int64_t last_time = time;

    // Only for what lasts:
    bool ongoing = false;
    std::optional<int64_t> end_time;   ///< Of the last time.
    std::optional<double> duration_s;  ///< Of all times together.

    std::string topic;  ///< What repeats have in common, where their texts can differ.

    /// No trouble, but a choice that prices led to.
    bool is_note() const { return kind == "choice"; }
};

/// On one line.
std::string incidents_json(const std::vector<Incident>& incidents);

/// Throws std::runtime_error.
std::vector<Incident> parse_incidents(std::string_view json);

/// What a webhook is sent.
std::string alert_json(const Incident& incident, const std::string& rig_name);

/// The record is stored in two files. The first has the fields that 0.1.0 knows, which would drop any others
/// when it writes that file.
inline constexpr const char* incidents_file = "incidents";
inline constexpr const char* incident_details_file = "incident-details";

std::string stored_incidents(const std::vector<Incident>& incidents);
std::string stored_details(const std::vector<Incident>& incidents);

/// Leaves out the details of incidents that are gone. Throws std::runtime_error.
void add_details(std::vector<Incident>& incidents, std::string_view json);

}  // namespace adit::rig
