#include "cli/input.hpp"
#include "cli/session.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"
#include "pow/dag/input.hpp"
#include "pow/header.hpp"

namespace adit::cli {
namespace {

/// A piece's results wait in memory until the pieces before it are printed, so easy targets get small pieces.
uint64_t piece_size(const pow::Target& target) {
    return static_cast<uint64_t>(std::min(4096 * target.expected_hashes(), 0x1p28));
}

struct Piece {
    std::string lines;
    bool done = false;
};

/// Without its nonces.
worker::Work work_to_scan(const Options& options) {
    if (options.algorithm->is_equihash())
        throw config::Error("-a: Equihash is solved, not scanned; see 'adit solve'");
    const bool dag = options.algorithm->dag != nullptr;
    const auto target = pow::hash_from_hex(pow::without_0x(platform::trimmed(options.target_hex)));
    if (!target) {
        throw config::Error(formatted("--target: must be 64 hex digits, the {} significant byte first",
                                      dag ? "most" : "least"));
    }
    const uint64_t last_nonce = dag ? UINT64_MAX : UINT32_MAX;
    if (options.start > last_nonce || (options.count > 0 && options.count - 1 > last_nonce - options.start))
        throw config::Error(
            formatted("--start and --count: the range goes past the last nonce, {}", last_nonce));
    return {.algorithm = std::string(options.algorithm->name),
            .header = header_argument(options),
            .target = pow::Target(dag ? pow::reversed(*target) : *target),
            .exhaustive = true};
}

/// A worker counts in 32 bits. The nonces of KawPow and Etchash have an upper half too, in the header.
void start_at(const algo::Algorithm& algorithm, worker::Work& work, uint64_t nonce) {
    work.first_nonce = static_cast<uint32_t>(nonce);
    if (algorithm.dag == nullptr) return;
    auto input = pow::dag::Input::unpacked(work.header);
    input.nonce = nonce;
    work.header = input.packed();
}

uint64_t start_of(const algo::Algorithm& algorithm, const worker::Work& work) {
    return algorithm.dag != nullptr ? pow::dag::Input::unpacked(work.header).nonce : work.first_nonce;
}

}  // namespace

int scan(const Options& options) {
    const worker::Work work = work_to_scan(options);
    const algo::Algorithm& algorithm = *options.algorithm;
    if (options.count == 0) return 0;
    Session session(options.device, Session::WithoutCard::use_cpu);

    uint64_t given = 0;
    std::map<uint64_t, Piece> pieces;  // by first nonce
    const auto next_task = [&](const rig::WorkerProcess& /*worker*/) -> std::optional<rig::Task> {
        if (given == options.count) return std::nullopt;
        rig::Task task{work};
        start_at(algorithm, task.work, options.start + given);
        task.work.count = std::min(
            {piece_size(work.target), options.count - given, pow::nonces_in_header - task.work.first_nonce});
        pieces[options.start + given] = {};
        given += task.work.count;
        return task;
    };
    const auto on_found = [&](const rig::WorkerProcess& /*worker*/, const rig::Task& task,
                              const worker::Found& found) {
        const uint64_t start = start_of(algorithm, task.work);
        pieces[start].lines += formatted("{}\n", start + (found.nonce - task.work.first_nonce));
    };
    const auto on_done = [&](const rig::WorkerProcess& worker, const rig::Task& task) {
        if (worker.counters().wrong > 0) {
            throw std::runtime_error(worker.device().label() +
                                     ": it gave wrong results, so it may have missed nonces too");
        }
        pieces[start_of(algorithm, task.work)].done = true;
        for (; !pieces.empty() && pieces.begin()->second.done; pieces.erase(pieces.begin()))
            print(pieces.begin()->second.lines);
        if (pieces.empty() && given == options.count) session.loop().stop();
    };
    session.run_offline({.next_task = next_task, .on_found = on_found, .on_done = on_done});
    return 0;
}

}  // namespace adit::cli
