#include "cli/input.hpp"
#include "cli/session.hpp"

namespace adit::cli {

int verify(const Options& options) {
    const algo::Algorithm& algorithm = *options.algorithm;
    const auto [input, nonce] = position_to_solve(options);
    const pow::Bytes solution = usage_checked([&] { return algorithm.read_solution(options.solution_hex); });
    const std::vector<std::string> broken =
        algo::StandaloneVerifier(algorithm, input)->broken_rules(input, {nonce, solution});
    for (const std::string& line : broken) print(line + '\n');
    if (broken.empty()) print("valid\n");
    return broken.empty() ? 0 : 1;
}

}  // namespace adit::cli
