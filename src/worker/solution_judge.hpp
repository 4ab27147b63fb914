#pragma once

#include <limits>

#include "pow/equihash/parameters.hpp"
#include "solver.hpp"
#include "worker/messages.hpp"

namespace adit::worker {

/// Tests every solution against the target. The plain verifier sees each one that passes, and as many of the
/// others as a small part of a core allows: all of 144,5, but only a sample of the longer ones on a fast
/// card.
class SolutionJudge {
public:
    /// Of those that are no share. 200,9 gets least time, since its many launches take the host's too.
    static constexpr double verified_per_second(const pow::equihash::Parameters& parameters) {
        if (parameters.k <= 5) return 1000;
        return parameters.k <= 7 ? 150 : 8;
    }

    /// Returns the shares, and adds to `progress`, whose time must be set.
    std::vector<Found> judge(const pow::equihash::Parameters& parameters, const Work& work, uint32_t tail,
                             kernels::SolverResult result, Progress& progress);

private:
    double allowance_ = std::numeric_limits<double>::infinity();
    Instant topped_up_at_;
};

/// A solver that finds nothing would mine on in silence, so it is tried first. Throws a DeviceError.
void try_out(kernels::Solver& solver, const pow::equihash::Parameters& parameters);

}  // namespace adit::worker
