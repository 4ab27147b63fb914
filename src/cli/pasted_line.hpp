#pragma once

#include <optional>
#include <string>
#include <vector>

namespace adit::cli {

struct PastedLine {
    std::vector<std::string> flags;
    bool is_for_other_miner = false;  ///< By the name of its program: neither adit nor ccminer.
};

/// Of the arguments of `adit import`. None if they name a file, or ask for help. The line may be one
/// argument, and may start with its program.
std::optional<PastedLine> pasted_line(std::vector<std::string> arguments);

}  // namespace adit::cli
