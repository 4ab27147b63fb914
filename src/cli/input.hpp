// The arguments of the commands that take a header. These throw config::Error.
#pragma once

#include "cli/commands.hpp"

namespace adit::cli {

/// Turns an algorithm's complaint about its arguments into bad usage.
template <class Read>
auto usage_checked(Read read) {
    try {
        return read();
    } catch (const std::invalid_argument& error) {
        throw config::Error(error.what());
    }
}

/// 0 for an algorithm that has no use for one.
uint32_t height_argument(const algo::Algorithm& algorithm, std::optional<uint32_t> height);

algo::Arguments input_arguments(const Options& options);

/// The algorithm must be a solver.
algo::Position position_to_solve(const Options& options);

}  // namespace adit::cli
