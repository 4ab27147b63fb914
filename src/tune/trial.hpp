#pragma once

#include "tune/plan.hpp"

namespace adit::tune {

struct Step {
    Setting setting;
    bool is_proof = false;  ///< The long run that the winner has to pass.

    bool operator==(const Step&) const = default;
};

/// A proof lasts as long as this many other steps.
inline constexpr int proof_steps = 4;

enum class Outcome {
    stable,  ///< Stored as "sound".
    hot,     ///< The card reached its `stop_temp_c`.
    lost,    ///< The miner ended and the machine stayed up, which says little about the setting.
    failed,  ///< A wrong result or any other fault of the card, or the machine went down.
};

struct Measurement {
    double rate = 0;  ///< In the algorithm's unit.
    double pace = 0;  ///< Nonces a second. That is steadier than a rate of solutions, which are luck.
    double watts = 0;
    /// A healthy card's results are in proportion to its effort: seconds, or nonces where it finds solutions.
    double results = 0;
    double effort = 0;
};

/// A step, and how it went.
struct Trial {
    Step step;
    Outcome outcome = Outcome::stable;
    Measurement measurement;
    std::string fault;  ///< In words, unless it was stable.
};

}  // namespace adit::tune
