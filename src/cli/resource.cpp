#include "cli/commands.hpp"
#include "worker/process.hpp"

namespace adit::cli {

int resource(const Options& options) {
    return worker::build_resource(*options.algorithm, options.resource_id, options.resource_path);
}

}  // namespace adit::cli
