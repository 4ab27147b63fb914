// All that the tuner knows. It is stored before each step, and is what `adit tune` is shown.
#pragma once

#include <map>

#include "tune/trial.hpp"

namespace adit::tune {

/// Of one card and algorithm.
struct Search {
    size_t card = 0;
    std::string uuid;
    std::string name;
    std::string algorithm;
    uint32_t height = 0;  ///< The block height. It is held, since some rates depend on it.
    Space space;
    std::vector<Trial> trials;  ///< Only the first stable one and the last, once it is over.
    size_t steps = 0;
    std::optional<Step> pending;  ///< What may be on the card.
    bool over = false;
    std::string problem;  ///< Why it is over with no winner.

    /// Null for none.
    const Trial* winner() const { return over && problem.empty() ? &trials.back() : nullptr; }
    const Trial* first_stable() const;
};

/// Of a key of `Record::hazards`.
std::string_view algorithm_of_key(std::string_view key);

struct Record {
    Plan plan;
    bool stopped = false;  ///< By the owner.
    std::string boot;      ///< The kernel's id of the boot in which the pending step began.
    std::vector<Search> searches;
    std::map<std::string, std::vector<Trial>> hazards;  ///< Of earlier searches, by card and algorithm.

    bool is_running() const;

    /// Keeps only what has gone wrong so far.
    void start(Plan new_plan, std::vector<Search> new_searches);

    /// Makes the search's next step the pending one, or else ends the search.
    void advance(Search& search, const std::string& this_boot);

    /// Ends the pending step.
    static const Trial& conclude(Search& search, const Measurement& measurement);
    static const Trial& conclude(Search& search, Outcome outcome, std::string fault);

    /// With a problem, it has no winner.
    void end(Search& search, std::string problem);

    /// After a start: ends the step during which the miner or the machine went down. Null for none.
    const Search* recover(const std::string& this_boot);
};

}  // namespace adit::tune
