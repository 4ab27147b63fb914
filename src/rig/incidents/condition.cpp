#include "rig/incidents/condition.hpp"

#include <utility>

#include "platform/text.hpp"
#include "rig/incidents/incident_log.hpp"

namespace adit::rig {

Condition::Condition(platform::Loop& loop, IncidentLog& incidents, Duration grace)
    : incidents_(incidents),
      grace_(grace),
      grace_timer_(loop, [this] { incident_ = incidents_.begin(*problem_, grace_); }) {}

Condition::~Condition() {
    if (incident_) incidents_.end(*incident_);
}

void Condition::set(const Problem& problem) {
    const auto identity = [](const Problem& each) {
        return std::tie(each.kind, each.subject, each.topic.empty() ? each.text : each.topic);
    };
    if (problem_ && identity(*problem_) != identity(problem)) clear();
    if (std::exchange(problem_, problem)) {
        if (incident_) incidents_.update(*incident_, problem);
    } else if (grace_ > Duration{}) {
        grace_timer_.start(grace_);
    } else {
        incident_ = incidents_.begin(problem);
    }
}

void Condition::clear() {
    grace_timer_.stop();
    const std::optional<Problem> problem = std::exchange(problem_, std::nullopt);
    if (!incident_) return;
    const Duration length = incidents_.end(*std::exchange(incident_, std::nullopt));
    if (problem->level)
        log::info("{}: the '{}' incident is over, after {}", problem->subject, problem->kind,
                  platform::duration_text(length));
}

}  // namespace adit::rig
