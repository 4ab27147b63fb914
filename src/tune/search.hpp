// The search for one card and algorithm. It keeps no state of its own: it is played again from its trials
// each time, so that the stored trials are all that it needs after a crash.
#pragma once

#include <span>

#include "tune/trial.hpp"

namespace adit::tune {

/// The step to try next. With none the search is over, and has found a setting if its last trial is a stable
/// proof. `hazards` are the trials that went wrong in earlier searches.
std::optional<Step> next_step(const Space& space, std::span<const Trial> trials,
                              std::span<const Trial> hazards);

/// What the search wants the most of.
double score(const Space& space, const Measurement& measurement);

/// Roughly, and with a proof counted as one.
size_t usual_steps(const Space& space);

}  // namespace adit::tune
