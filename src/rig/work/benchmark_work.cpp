#include "rig/work/benchmark_work.hpp"

namespace adit::rig {

Task benchmark_task(const algo::Algorithm& algorithm, uint32_t height) {
    std::mt19937 random{std::random_device{}()};
    return {.work = {.algorithm = std::string(algorithm.name),
                     .input = algorithm.random_input(random, height),
                     .count = algo::nonces_in_input,
                     .proofs_per_second = algorithm.benchmark_checks_per_second}};
}

}  // namespace adit::rig
