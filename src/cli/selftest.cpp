#include <set>

#include "cli/session.hpp"
#include "platform/format.hpp"

namespace adit::cli {
namespace {

/// The nonces around a real block's, at a target that one in four meets, which takes every path of a chain. A
/// solver starts at its known nonce, and reports all that it finds.
worker::Work known_work(const algo::Algorithm& algorithm) {
    const algo::KnownAnswer known = algorithm.known_answer();
    const bool solved = algorithm.is_solver();
    return {.algorithm = std::string(algorithm.name),
            .input = known.position.input,
            .target = solved ? pow::Target::easiest() : pow::Target::from_compact(0x20400000),
            .first_nonce =
                known.position.nonce - (solved ? 0 : std::min(known.position.nonce, known.nonces_tested / 2)),
            .count = known.nonces_tested,
            .exhaustive = true};
}

std::set<uint32_t> reference_answer(const algo::Algorithm& algorithm, const worker::Work& work) {
    const algo::KnownAnswer known = algorithm.known_answer();
    const algo::StandaloneVerifier verifier(algorithm, work.input);
    if (!known.target.is_met_by(verifier->hash(work.input, {known.position.nonce}).hash)) {
        throw std::runtime_error(
            formatted("the {} reference fails on a real block; this build is broken", algorithm.name));
    }
    std::set<uint32_t> passing;
    for (uint32_t nonce = work.first_nonce; nonce < work.first_nonce + work.count; ++nonce) {
        if (work.target.is_met_by(verifier->hash(work.input, {nonce}).hash)) passing.insert(nonce);
    }
    return passing;
}

/// The host cannot list all solutions of a large puzzle, but it can verify and count them.
uint64_t solutions_lacking(const algo::Algorithm& algorithm, const worker::Work& work, uint64_t found) {
    const auto fewest = static_cast<uint64_t>(
        std::max(0.6 * static_cast<double>(work.count) * algorithm.solutions_per_nonce, 1.0));
    return fewest - std::min(fewest, found);
}

/// Prints a line for each device, and says whether all passed. `named` holds an unfit card against it.
bool test(Session& session, const algo::Algorithm& algorithm, bool named) {
    struct Outcome {
        bool given = false;
        bool unfit = false;
        std::set<uint32_t> missing;
        uint64_t found = 0;
        uint64_t wrong = 0;
    };
    const bool solved = algorithm.is_solver();
    // The known block is of one chain, and another's rule would put it in another epoch.
    const algo::Algorithm& base = algo::find(algorithm.kernel);
    const worker::Work work = known_work(base);
    std::vector<Outcome> outcomes(session.devices().size(),
                                  {.missing = solved ? std::set<uint32_t>() : reference_answer(base, work)});
    size_t done = 0;
    const auto next_task = [&](const rig::WorkerProcess& worker) -> std::optional<rig::Task> {
        if (std::exchange(outcomes[worker.position()].given, true)) return std::nullopt;
        return rig::Task{work, {}, {}};
    };
    const auto on_found = [&](const rig::WorkerProcess& worker, const rig::Task& /*task*/,
                              const worker::Found& found) {
        outcomes[worker.position()].missing.erase(found.nonce);
        ++outcomes[worker.position()].found;
    };
    const auto finish = [&](const rig::WorkerProcess& worker) {
        outcomes[worker.position()].wrong = worker.counters().wrong;
        if (++done == outcomes.size()) session.loop().stop();
    };
    session.run_offline(
        {.next_task = next_task,
         .on_found = on_found,
         .on_done = [&](const rig::WorkerProcess& worker, const rig::Task& /*task*/) { finish(worker); }},
        [&](const rig::WorkerProcess& worker) {
            outcomes[worker.position()].unfit = true;
            finish(worker);
        });

    bool all_passed = true;
    for (size_t i = 0; i < outcomes.size(); ++i) {
        const Outcome& outcome = outcomes[i];
        const uint64_t missed =
            solved ? solutions_lacking(algorithm, work, outcome.found) : outcome.missing.size();
        const bool passed = missed == 0 && outcome.wrong == 0;
        all_passed = all_passed && (passed || (outcome.unfit && algorithm.needs_much_memory && !named));
        print(formatted("{:<8} {} ({}): {}\n", algorithm.name, session.devices()[i].label(),
                        session.devices()[i].info.name,
                        outcome.unfit ? "cannot run it"
                        : passed
                            ? "ok"
                            : formatted("FAILED, {} results missed and {} wrong", missed, outcome.wrong)));
    }
    return all_passed;
}

}  // namespace

int selftest(const Options& options) {
    Session session(options.device, Session::WithoutCard::use_cpu);
    bool all_passed = true;
    for (const algo::Algorithm* algorithm : chosen_algorithms(options, session))
        all_passed = test(session, *algorithm, options.algorithm != nullptr) && all_passed;
    return all_passed ? 0 : 1;
}

}  // namespace adit::cli
