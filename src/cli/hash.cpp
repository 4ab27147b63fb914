#include "cli/input.hpp"
#include "cli/session.hpp"

namespace adit::cli {

int hash(const Options& options) {
    print(usage_checked([&] { return options.algorithm->hash_text(input_arguments(options)); }) + '\n');
    return 0;
}

}  // namespace adit::cli
