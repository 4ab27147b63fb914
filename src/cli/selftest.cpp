#include <cmath>
#include <set>

#include "cli/session.hpp"
#include "platform/format.hpp"
#include "pow/dag/hashes.hpp"
#include "pow/header.hpp"

namespace adit::cli {
namespace {

constexpr uint32_t nonces_tested = 2000;
constexpr uint32_t dag_nonces_tested = 100;
constexpr uint64_t puzzles_tested = 32;

/// The nonces around a real block's, at a target that one in four meets. That takes every path of a chain.
worker::Work known_work(const algo::Algorithm& algorithm) {
    worker::Work work;
    work.algorithm = algorithm.name;
    work.header = *pow::from_hex(algorithm.known_header);
    work.target = pow::Target::from_compact(0x20400000);
    const bool dag = algorithm.dag != nullptr;
    work.count = dag ? dag_nonces_tested : nonces_tested;
    const uint64_t nonce = dag ? pow::dag::Input::unpacked(work.header).nonce : pow::nonce_of(work.header);
    work.first_nonce = static_cast<uint32_t>(nonce - work.count / 2);
    work.exhaustive = true;
    return work;
}

std::set<uint32_t> reference_answer(const algo::Algorithm& algorithm, const worker::Work& work) {
    std::optional<pow::dag::WholeEpoch> epoch;
    const pow::dag::Input input = pow::dag::Input::unpacked(work.header);
    if (algorithm.dag != nullptr) epoch.emplace(*algorithm.dag, algorithm.dag->epoch_at(input.height));
    const auto hash = [&](uint32_t nonce) {
        return epoch ? epoch->prove(input.with_lower_nonce(nonce)).number()
                     : algorithm.hash(pow::with_nonce(work.header, nonce));
    };
    // A header's hash does not show its target, but no real block's is easier than this.
    const auto block_target = pow::Target::from_compact(
        epoch ? 0x1d00ffff : pow::load_le<uint32_t>(&work.header[pow::bits_offset]));
    if (!block_target.is_met_by(hash(static_cast<uint32_t>(work.first_nonce + work.count / 2)))) {
        throw std::runtime_error(
            formatted("the {} reference fails on a real block; this build is broken", algorithm.name));
    }
    std::set<uint32_t> passing;
    for (uint32_t nonce = work.first_nonce; nonce < work.first_nonce + work.count; ++nonce) {
        if (work.target.is_met_by(hash(nonce))) passing.insert(nonce);
    }
    return passing;
}

/// A nonce has two trees on average, of which those without a repeated index are solutions.
uint64_t solutions_lacking(const pow::equihash::Parameters& parameters, uint64_t found) {
    const double distinct =
        std::exp(-std::pow(parameters.solution_indices(), 2) / 2 / parameters.index_count());
    const auto fewest = static_cast<uint64_t>(0.6 * puzzles_tested * 2 * distinct);
    return fewest - std::min(fewest, found);
}

/// The host cannot list the solutions of a large set, but it can verify and count them.
worker::Work known_puzzles(const algo::Algorithm& algorithm) {
    return {.algorithm = std::string(algorithm.name),
            .header = pow::Bytes(algorithm.header_size()),
            .target = pow::Target::easiest(),
            .count = puzzles_tested,
            .personalization = "BgoldPoW"};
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
    const bool solved = algorithm.is_equihash();
    // The known block is of one chain, and another's rule would put it in another epoch.
    const algo::Algorithm& base = algo::find_algorithm(algorithm.kernel);
    const worker::Work work = solved ? known_puzzles(base) : known_work(base);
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
            solved ? solutions_lacking(*algorithm.puzzle, outcome.found) : outcome.missing.size();
        const bool passed = missed == 0 && outcome.wrong == 0;
        all_passed = all_passed && (passed || (outcome.unfit && algorithm.needs_much_memory() && !named));
        print(formatted("{:<8} {} ({}): {}\n", algorithm.name, session.devices()[i].label(),
                        session.devices()[i].card.name,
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
