#include "rig/work/benchmark_work.hpp"

#include <algorithm>
#include <random>

#include "pow/dag/input.hpp"
#include "pow/header.hpp"

namespace adit::rig {
namespace {

constexpr double proofs_per_second = 50;
/// The reference takes milliseconds for each.
constexpr double dag_proofs_per_second = 10;

}  // namespace

Task benchmark_task(const algo::Algorithm& algorithm, uint32_t height) {
    std::mt19937 random{std::random_device{}()};
    Task task;
    task.work.algorithm = algorithm.name;
    task.work.header.resize(algorithm.header_size());
    std::ranges::generate(task.work.header, [&] { return static_cast<uint8_t>(random()); });
    task.work.count = pow::nonces_in_header;
    task.work.proofs_per_second = proofs_per_second;
    task.work.personalization = "BgoldPoW";
    if (algorithm.dag != nullptr) {
        auto input = pow::dag::Input::unpacked(task.work.header);
        input.height = height;
        task.work.header = input.packed();
        task.work.proofs_per_second = dag_proofs_per_second;
    }
    return task;
}

}  // namespace adit::rig
