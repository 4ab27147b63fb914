#include "worker/solution_judge.hpp"

#include <utility>

#include "pow/equihash/encoding.hpp"
#include "pow/equihash/header.hpp"
#include "pow/equihash/verifier.hpp"

namespace adit::worker {

namespace equihash = pow::equihash;

std::vector<Found> SolutionJudge::judge(const equihash::Parameters& parameters, const Work& work,
                                        uint32_t tail, kernels::SolverResult result, Progress& progress) {
    const double seconds = to_seconds(progress.at - std::exchange(topped_up_at_, progress.at));
    const double each_second = verified_per_second(parameters);
    allowance_ = std::min(allowance_ + seconds * each_second, each_second);
    ++progress.puzzles;
    progress.dropped += uint64_t{result.dropped.records} + result.dropped.pairs + result.dropped.candidates;

    std::ranges::sort(result.solutions);
    const auto repeats = std::unique(result.solutions.begin(), result.solutions.end());
    progress.wrong += result.solutions.end() - repeats;
    result.solutions.erase(repeats, result.solutions.end());

    const pow::Bytes header = equihash::with_tail(work.header, tail);
    const equihash::Puzzle puzzle(parameters, work.personalization, header);
    std::vector<Found> shares;
    for (pow::Bytes& solution : result.solutions) {
        const pow::Hash256 hash = equihash::block_hash(header, solution);
        const bool passes = work.target.is_met_by(hash);
        if (passes || allowance_ > 0) {
            if (!passes) --allowance_;
            if (!broken_rules(puzzle, solution).empty()) {
                ++progress.wrong;
                continue;
            }
            ++progress.verified;
        }
        ++progress.hashes;
        if (passes) shares.push_back({work.id, tail, hash, std::move(solution)});
    }
    return shares;
}

void try_out(kernels::Solver& solver, const equihash::Parameters& parameters) {
    // Not every nonce has a solution.
    constexpr uint32_t most_tries = 16;
    const Work work{.header = pow::Bytes(equihash::header_size),
                    .target = pow::Target::easiest(),
                    .personalization = "ZcashPoW"};
    Progress progress;
    for (uint32_t tail = 0; tail < most_tries && progress.verified == 0; ++tail) {
        solver.launch({equihash::with_tail(work.header, tail), work.personalization});
        SolutionJudge().judge(parameters, work, tail, solver.collect(kernels::Scanner::short_nap), progress);
    }
    if (progress.verified > 0 && progress.wrong == 0) return;
    throw kernels::DeviceError("it gave " + std::string(progress.wrong > 0 ? "a wrong" : "no") +
                                   " solution in a trial of " + std::string(parameters.name) +
                                   "; check its overclock",
                               false);
}

}  // namespace adit::worker
