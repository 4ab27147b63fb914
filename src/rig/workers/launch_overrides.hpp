#pragma once

#include <algorithm>
#include <vector>

namespace adit::rig {

/// What the user lays down in place of what a worker would find for itself. 0 leaves it to the worker.
struct LaunchOverrides {
    size_t shared_kb = 0;
    /// A batch has two to this power of nonces. One for each card in use; the last serves the rest.
    std::vector<double> intensities;

    double intensity(size_t position) const {
        return intensities.empty() ? 0 : intensities[std::min(position, intensities.size() - 1)];
    }
};

}  // namespace adit::rig
