#include "worker/solvers.hpp"

#include <queue>

#include "pow/equihash/solver.hpp"

namespace adit::worker {
namespace {

class PlainSolver final : public kernels::Solver {
public:
    explicit PlainSolver(const pow::equihash::Parameters& parameters) : parameters_(parameters) {}

    size_t memory_bytes() const override { return 0; }

    void launch(const kernels::Puzzle& puzzle) override {
        waiting_.emplace(parameters_, puzzle.personalization, puzzle.header);
    }

    kernels::SolverResult collect(std::chrono::nanoseconds /*nap*/) override {
        kernels::SolverResult result{.solutions = pow::equihash::solve(waiting_.front())};
        waiting_.pop();
        return result;
    }

private:
    pow::equihash::Parameters parameters_;
    std::queue<pow::equihash::Puzzle> waiting_;
};

}  // namespace

std::unique_ptr<kernels::Solver> choose_solver(const algo::Algorithm& algorithm, kernels::Backend backend,
                                               const kernels::ScannerOptions& options) {
    const bool small = pow::equihash::is_small(*algorithm.puzzle);
    if (small && !kernels::solver_factories().contains({algorithm.name, backend}))
        return std::make_unique<PlainSolver>(*algorithm.puzzle);
    if (backend == kernels::Backend::cpu) {
        throw kernels::DeviceError(std::string(algorithm.name) +
                                       " needs a card; the CPU solves only equihash_96_5 and equihash_48_5",
                                   true);
    }
    return kernels::make_solver(algorithm.name, backend, options);
}

}  // namespace adit::worker
