#include "cli/input.hpp"
#include "cli/session.hpp"
#include "pow/equihash/header.hpp"

namespace adit::cli {

int solve(const Options& options) {
    std::optional<rig::Task> task(std::in_place);
    worker::Work& work = task->work;
    work.algorithm = options.algorithm->name;
    work.personalization = personalization_argument(options);
    work.header = header_argument(options);
    work.target = pow::Target::easiest();
    work.first_nonce = pow::equihash::tail_of(work.header);
    work.count = 1;

    Session session(options.device, Session::WithoutCard::use_cpu);
    const auto on_found = [](const rig::WorkerProcess& /*worker*/, const rig::Task& /*task*/,
                             const worker::Found& found) { print(pow::to_hex(found.solution) + '\n'); };
    const auto on_done = [&](const rig::WorkerProcess& worker, const rig::Task& /*task*/) {
        if (worker.counters().wrong > 0)
            throw std::runtime_error(worker.device().label() +
                                     ": it gave wrong solutions, so it may have missed some too");
        session.loop().stop();
    };
    session.run_offline(
        {.next_task = [&](const rig::WorkerProcess& /*worker*/) { return std::exchange(task, std::nullopt); },
         .on_found = on_found,
         .on_done = on_done});
    return 0;
}

}  // namespace adit::cli
