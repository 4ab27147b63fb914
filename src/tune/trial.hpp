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
    sound,
    hot,     ///< The card reached its `stop_temp_c`.
    lost,    ///< The miner ended and the machine stayed up, which says little about the setting.
    failed,  ///< A wrong result or any other fault of the card, or the machine went down.
};

struct Measurement {
    double rate = 0;  ///< In the algorithm's unit.
    double pace = 0;  ///< Nonces a second. For Equihash that is steadier than its solutions, which are luck.
    double watts = 0;
    /// A sound card's results are in proportion to its effort: seconds, or for Equihash nonces.
    double results = 0;
    double effort = 0;
};

/// A step, and how it went.
struct Trial {
    Step step;
    Outcome outcome = Outcome::sound;
    Measurement measurement;
    std::string fault;  ///< In words, unless it was sound.
};

}  // namespace adit::tune
