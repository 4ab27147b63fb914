#pragma once

#include <limits>

#include "algo/algorithm.hpp"
#include "worker/messages.hpp"

namespace adit::worker {

/// Has the plain reference check what an engine has found: every hash, every solution that is a share, and as
/// many other solutions as the algorithm allows.
class Judge {
public:
    struct Subject {
        const algo::Algorithm& algorithm;
        const algo::Verifier& verifier;
        const Work& work;
        const kernels::Batch& batch;
    };

    /// Returns the shares, and adds to `progress`, whose time must be set. Throws a DeviceError for a result
    /// that has overflowed.
    std::vector<Found> judge(const Subject& subject, kernels::BatchResult result, Progress& progress);

private:
    enum class Finding { right, wrong, unchecked };

    void top_up(double each_second, Instant now);
    Finding check(const Subject& subject, const kernels::Candidate& candidate, const algo::Proof& proof);

    double allowance_ = std::numeric_limits<double>::infinity();  ///< Of solutions.
    Instant topped_up_at_;
};

/// Whether so few results out of so many expected are beyond chance, and beyond what a solver may lose.
bool are_far_too_few(uint64_t results, double expected);

}  // namespace adit::worker
