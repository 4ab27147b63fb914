#include "worker/trial.hpp"

#include "platform/format.hpp"

namespace adit::worker {
namespace {

constexpr uint32_t nonces_around_block = 64;
constexpr uint32_t nonces_of_own_input = 8;

/// Not every nonce has a solution. A solver gets as many as should give this number.
constexpr double most_solutions_expected = 24;

}  // namespace

Trial::Trial(const algo::Algorithm& algorithm, kernels::Engine& engine, const algo::Verifier& verifier,
             std::optional<pow::ByteView> own_input)
    : algorithm_(algorithm), engine_(engine), verifier_(verifier) {
    const algo::Position known = own_input ? algo::Position{{own_input->begin(), own_input->end()}}
                                           : algorithm.known_answer().position;
    work_.input = known.input;
    batch_ = {.input = work_.input, .first_nonce = known.nonce};
    if (!algorithm.is_solver()) {
        std::vector<std::pair<uint32_t, uint32_t>> by_top_word;
        for (uint32_t i = 0; i < (own_input ? nonces_of_own_input : 1); ++i)
            by_top_word.emplace_back(pow::top_word(verifier.hash(work_.input, {known.nonce + i}).hash),
                                     known.nonce + i);
        std::tie(batch_.filter, best_nonce_) = std::ranges::min(by_top_word);
        batch_.count = own_input ? nonces_of_own_input : nonces_around_block;
        batch_.first_nonce -= std::min(known.nonce, 40U);
    }
    engine_.launch(batch_);
}

bool Trial::poll() {
    std::optional<kernels::BatchResult> result = engine_.poll();
    if (!result) return false;
    if (algorithm_.is_solver()) return judge_solutions(*std::move(result));
    if (result->candidates != std::vector<kernels::Candidate>{{best_nonce_}}) fail("a wrong answer");
    return true;
}

bool Trial::judge_solutions(kernels::BatchResult result) {
    Progress progress;
    Judge().judge({algorithm_, verifier_, work_, batch_}, std::move(result), progress);
    if (progress.wrong > 0) fail("a wrong solution");
    if (progress.verified > 0) return true;
    solutions_expected_ += algorithm_.solutions_per_nonce;
    if (solutions_expected_ >= most_solutions_expected) fail("no solution");
    ++batch_.first_nonce;
    engine_.launch(batch_);
    return false;
}

void Trial::fail(std::string_view what) const {
    throw kernels::DeviceError(
        formatted("it gave {} in a trial of {}; check its overclock", what, algorithm_.name), false);
}

}  // namespace adit::worker
