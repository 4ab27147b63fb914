#include "tune/report.hpp"

#include <cmath>

#include "algo/algorithm.hpp"
#include "platform/json.hpp"
#include "platform/text.hpp"
#include "tune/search.hpp"

namespace adit::tune {
namespace {

std::string measurement_text(const Search& search, const Measurement& measurement) {
    const std::string_view unit = algo::find(search.algorithm).unit;
    return formatted("{} at {:.0f} W, {}", platform::rate_text(measurement.rate, unit), measurement.watts,
                     platform::rate_text(measurement.rate / measurement.watts,
                                         std::string(unit.substr(0, unit.find('/'))) + "/J"));
}

double gain_percent(const Search& search) {
    return 100 * score(search.space, search.winner()->measurement) /
               score(search.space, search.first_stable()->measurement) -
           100;
}

nlohmann::json setting_json(const Setting& setting) {
    auto json = nlohmann::json::object();
    for (const Knob knob : knobs) {
        if (setting[knob]) json[knob_keys[knob]] = *setting[knob];
    }
    return json;
}

nlohmann::json search_json(const Search& search) {
    nlohmann::json best;
    if (const Trial* winner = search.winner()) {
        best = {{"setting", setting_json(winner->step.setting)},
                {"rate", winner->measurement.rate},
                {"unit", algo::find(search.algorithm).unit},
                {"watts", winner->measurement.watts}};
    }
    return {{"device", search.card},
            {"uuid", search.uuid},
            {"algo", search.algorithm},
            {"steps", search.steps},
            {"trying", search.pending ? setting_json(search.pending->setting) : nlohmann::json()},
            {"best", best},
            {"problem", search.problem}};
}

}  // namespace

std::string search_label(const Search& search) {
    return formatted("card {}, {}", search.card, search.algorithm);
}

std::string trial_text(const Search& search, const Trial& trial) {
    return formatted(
        "{}{}: {}", trial.step.is_proof ? "proof of " : "", setting_text(trial.step.setting),
        trial.outcome == Outcome::stable ? measurement_text(search, trial.measurement) : trial.fault);
}

std::string search_summary(const Search& search) {
    const std::string label = search_label(search);
    if (const Trial* winner = search.winner()) {
        return formatted("{}: the best of {} steps is {}: {}", label, search.steps,
                         setting_text(winner->step.setting), measurement_text(search, winner->measurement));
    }
    if (search.over) return formatted("{}: no result: {}", label, search.problem);
    return formatted("{}: {} steps done, of about {}{}", label, search.steps,
                     std::max(usual_steps(search.space), search.steps + 1),
                     search.pending ? "; trying " + setting_text(search.pending->setting) : "");
}

std::string time_left_text(const Record& record) {
    size_t steps = 0;
    for (const Search& search : record.searches) {
        if (!search.over)
            steps += std::max(usual_steps(search.space), search.steps) - search.steps + proof_steps;
    }
    // A step also waits a second or two for the helper.
    const double minutes = static_cast<double>(steps) * (record.plan.step_s + 1.5) / 60;
    return minutes < 100 ? formatted("about {:.0f} min left", std::ceil(minutes))
                         : formatted("about {:.1f} h left", minutes / 60);
}

std::string config_entries(const Record& record) {
    std::string text;
    for (const Search& search : record.searches) {
        const Trial* winner = search.winner();
        if (winner == nullptr) continue;
        text += formatted("\n# card {} ({}): {}\n# {:+.1f}% {} over the first step, at {}\n", search.card,
                          platform::printable(search.name, 60), measurement_text(search, winner->measurement),
                          gain_percent(search), search.space.wants_rate ? "work" : "work per joule",
                          setting_text(search.first_stable()->step.setting));
        text += formatted("[[gpu]]\nmatch = {}\nalgo = \"{}\"\n", platform::json_line(search.uuid),
                          search.algorithm);
        for (const Knob knob : knobs) {
            if (const auto value = winner->step.setting[knob])
                text += formatted("{} = {}\n", knob_keys[knob], *value);
        }
    }
    return text;
}

std::string progress_json(const Progress& progress) {
    const Record& record = progress.record;
    auto searches = nlohmann::json::array();
    for (const Search& search : record.searches) searches.push_back(search_json(search));
    const char* state = searches.empty()      ? "none"
                        : record.is_running() ? "running"
                        : record.stopped      ? "stopped"
                                              : "done";
    return platform::json_line({{"state", state}, {"waiting", progress.waiting}, {"searches", searches}});
}

}  // namespace adit::tune
