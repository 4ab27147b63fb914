#include "cli/input.hpp"
#include "worker/process.hpp"

namespace adit::cli {

int supply(const Options& options) {
    const uint32_t height = height_argument(options);
    return worker::make_supply(*options.algorithm->dag, height, options.architecture, options.supply_path);
}

}  // namespace adit::cli
