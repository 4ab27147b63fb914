#pragma once

#include <optional>

#include "platform/log.hpp"
#include "platform/loop.hpp"

namespace adit::rig {

class IncidentLog;

/// Something to tell the owner.
struct Problem {
    std::string kind;
    std::string subject;
    std::string text;
    std::optional<log::Level> level = log::Level::warning;  ///< None keeps it out of the log.

    /// What repeats have in common, where their texts can differ.
    std::string topic;

    /// Its line in the status while it lasts, in place of the subject and the text. Empty for none.
    std::optional<std::string> notice;

    // The alerts say that it is over when the card, or the rig in its next run, works again.
    bool stops_card = false;
    bool stops_rig = false;
};

/// A problem that lasts: an incident with a start and an end, and meanwhile a notice in the status.
class Condition {
public:
    /// One that is over within `grace` is not reported.
    Condition(platform::Loop& loop, IncidentLog& incidents, Duration grace = {});
    Condition(const Condition&) = delete;
    Condition& operator=(const Condition&) = delete;
    ~Condition();

    /// To repeat it costs nothing. Another problem ends the one before.
    void set(const Problem& problem);
    void clear();

    bool is_set() const { return problem_.has_value(); }

private:
    IncidentLog& incidents_;
    Duration grace_;
    std::optional<Problem> problem_;
    std::optional<uint64_t> incident_;
    platform::Timer grace_timer_;
};

}  // namespace adit::rig
