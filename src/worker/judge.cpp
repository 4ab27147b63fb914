#include "worker/judge.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace adit::worker {

std::vector<Found> Judge::judge(const Subject& subject, kernels::BatchResult result, Progress& progress) {
    const auto& [algorithm, verifier, work, batch] = subject;
    if (result.overflowed)
        throw kernels::DeviceError("it reported far more results than there can be; check its overclock",
                                   false);

    if (algorithm.is_solver()) top_up(algorithm.verified_solutions_per_second, progress.at);
    progress.nonces += result.work;
    if (!algorithm.rate_counts_solutions) progress.hashes += result.work;
    progress.expected +=
        result.work * (algorithm.is_solver() ? algorithm.solutions_per_nonce : (batch.filter + 1.0) / 0x1p32);
    progress.dropped += uint64_t{result.dropped.records} + result.dropped.pairs + result.dropped.candidates;

    std::ranges::sort(result.candidates, {},
                      [](const kernels::Candidate& each) { return std::tie(each.nonce, each.solution); });
    std::vector<Found> shares;
    const kernels::Candidate* previous = nullptr;
    for (const kernels::Candidate& candidate : result.candidates) {
        const bool is_repeat = previous != nullptr && *previous == candidate;
        previous = &candidate;
        algo::Proof proof = verifier.hash(work.input, candidate);
        const bool is_outside = candidate.nonce - batch.first_nonce >= batch.count;
        const Finding finding = is_repeat || is_outside ? Finding::wrong : check(subject, candidate, proof);
        if (finding == Finding::wrong) {
            ++progress.wrong;
            continue;
        }
        ++(finding == Finding::right ? progress.verified : progress.unchecked);
        if (algorithm.rate_counts_solutions) ++progress.hashes;
        if (!work.target.is_met_by(proof.hash)) continue;
        if (algorithm.has_one_share_per_nonce && !work.exhaustive && !shares.empty() &&
            shares.back().nonce == candidate.nonce) {
            if (pow::Target(shares.back().hash).is_met_by(proof.hash))
                shares.back() = {work.id, candidate.nonce, proof.hash, std::move(proof.data)};
        } else {
            shares.push_back({work.id, candidate.nonce, proof.hash, std::move(proof.data)});
        }
    }
    return shares;
}

void Judge::top_up(double each_second, Instant now) {
    allowance_ =
        std::min(allowance_ + to_seconds(now - std::exchange(topped_up_at_, now)) * each_second, each_second);
}

Judge::Finding Judge::check(const Subject& subject, const kernels::Candidate& candidate,
                            const algo::Proof& proof) {
    if (!subject.algorithm.is_solver())
        return pow::top_word(proof.hash) <= subject.batch.filter ? Finding::right : Finding::wrong;
    if (!subject.work.target.is_met_by(proof.hash)) {
        if (allowance_ <= 0) return Finding::unchecked;
        --allowance_;
    }
    return subject.verifier.broken_rules(subject.work.input, candidate).empty() ? Finding::right
                                                                                : Finding::wrong;
}

bool are_far_too_few(uint64_t results, double expected) {
    return static_cast<double>(results) < std::min(0.6 * expected, expected - 5 * std::sqrt(expected));
}

}  // namespace adit::worker
