#include "tune/record.hpp"

#include <algorithm>
#include <utility>

#include "algo/algorithm.hpp"
#include "tune/meter.hpp"
#include "tune/search.hpp"

namespace adit::tune {
namespace {

/// For each card and algorithm, which bounds the file.
constexpr size_t max_hazards = 32;

std::string hazard_key(const Search& search) {
    return search.uuid + " " + search.algorithm;
}

}  // namespace

std::string_view algorithm_of_key(std::string_view key) {
    return key.substr(key.rfind(' ') + 1);
}

const Trial* Search::first_stable() const {
    const auto found = std::ranges::find(trials, Outcome::stable, &Trial::outcome);
    return found != trials.end() ? &*found : nullptr;
}

bool Record::is_running() const {
    return !stopped && !std::ranges::all_of(searches, &Search::over);
}

void Record::start(Plan new_plan, std::vector<Search> new_searches) {
    for (Search& search : searches) {
        if (!search.over) end(search, "it was replaced");
    }
    plan = std::move(new_plan);
    searches = std::move(new_searches);
    stopped = false;
}

void Record::advance(Search& search, const std::string& this_boot) {
    boot = this_boot;
    search.pending = next_step(search.space, search.trials, hazards[hazard_key(search)]);
    if (search.pending) return;
    if (search.trials.empty()) return end(search, "its first settings have failed before; see --fresh");
    const Trial& last = search.trials.back();
    if (last.step.is_proof && last.outcome == Outcome::stable) return end(search, "");
    end(search, "no setting has proved stable" + (last.fault.empty() ? "" : "; at the last, " + last.fault));
}

const Trial& Record::conclude(Search& search, const Measurement& measurement) {
    if (misses_results(measurement, search.trials, algo::find(search.algorithm).solutions_per_nonce))
        return conclude(search, Outcome::failed, "it found far too few results");
    conclude(search, Outcome::stable, "");
    search.trials.back().measurement = measurement;
    return search.trials.back();
}

const Trial& Record::conclude(Search& search, Outcome outcome, std::string fault) {
    ++search.steps;
    return search.trials.emplace_back(Trial{
        .step = std::exchange(search.pending, {}).value(), .outcome = outcome, .fault = std::move(fault)});
}

void Record::end(Search& search, std::string problem) {
    std::vector<Trial>& kept = hazards[hazard_key(search)];
    for (const Trial& trial : search.trials) {
        if (trial.outcome == Outcome::lost || trial.outcome == Outcome::failed) kept.push_back(trial);
    }
    while (kept.size() > max_hazards) {
        const auto lost = std::ranges::find(kept, Outcome::lost, &Trial::outcome);
        kept.erase(lost != kept.end() ? lost : kept.begin());
    }
    if (const Trial* first = search.first_stable()) search.trials = {*first, search.trials.back()};
    search.pending.reset();
    search.over = true;
    search.problem = std::move(problem);
}

const Search* Record::recover(const std::string& this_boot) {
    const auto search =
        std::ranges::find_if(searches, [](const Search& each) { return each.pending.has_value(); });
    if (search == searches.end()) return nullptr;
    boot == this_boot ? conclude(*search, Outcome::lost, "the miner ended")
                      : conclude(*search, Outcome::failed, "the machine went down");
    return &*search;
}

}  // namespace adit::tune
