// The one interface between the miner and a tuned Equihash solver. It names no CUDA type.
#pragma once

#include <map>

#include "scanner.hpp"

namespace adit::kernels {

/// One nonce's work. Any part of it may differ from the launch before.
struct Puzzle {
    static constexpr size_t header_size = 140;
    static constexpr size_t personalization_size = 8;

    std::span<const uint8_t> header;  ///< With its nonce.
    std::string_view personalization;
};

/// What found no room. Each loss may cost a solution, and none can make a wrong one.
struct Dropped {
    uint32_t records = 0;     ///< Their bucket was full, or too many had the same digit.
    uint32_t pairs = 0;       ///< Their bucket had more pairs than a block can hold.
    uint32_t candidates = 0;  ///< Matches of the last round, and finished solutions.
};

struct SolverResult {
    /// In the minimal encoding, without the length prefix. Distinct, and in no order.
    std::vector<std::vector<uint8_t>> solutions;
    Dropped dropped;
};

/// Solves puzzles, which finish in the order of their launch.
class Solver {
public:
    /// A puzzle's last kernels run beside the first of the next, and a third keeps the card busy meanwhile.
    static constexpr size_t least_in_flight = 3;
    /// A fast card needs many in flight for the host to sleep through several, since waking it is dear.
    static constexpr size_t max_in_flight = 48;

    Solver() = default;
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    virtual ~Solver() = default;

    /// The card memory that it holds.
    virtual size_t memory_bytes() const = 0;

    /// Copies the puzzle. Throws std::invalid_argument if a part of it has the wrong size.
    virtual void launch(const Puzzle& puzzle) = 0;

    /// Sleeps until the oldest puzzle is done, and looks once after every `nap`.
    virtual SolverResult collect(std::chrono::nanoseconds nap) = 0;
};

using SolverFactory = std::unique_ptr<Solver> (*)(const ScannerOptions&);

inline auto& solver_factories() {
    static std::map<std::pair<std::string_view, Backend>, SolverFactory> all;
    return all;
}

/// Throws a permanent DeviceError if the build has no such solver, or the card too little memory for it.
inline std::unique_ptr<Solver> make_solver(std::string_view algorithm, Backend backend,
                                           const ScannerOptions& options) {
    const auto found = solver_factories().find({algorithm, backend});
    if (found == solver_factories().end()) {
        throw DeviceError("this build has no solver for " + std::string(algorithm) + " on this backend",
                          true);
    }
    return found->second(options);
}

/// A module calls this for a static variable, so that linking the module is all that it takes to add it.
template <class Implementation>
bool register_solver(const char* algorithm) noexcept {
    const SolverFactory factory = [](const ScannerOptions& options) {
        return std::unique_ptr<Solver>(std::make_unique<Implementation>(options));
    };
    return solver_factories().emplace(std::pair(algorithm, Implementation::backend), factory).second;
}

}  // namespace adit::kernels
