// Turns a command line for mining, which may have been written for another miner, into adit's own flags.
#pragma once

#include <string>
#include <vector>

namespace adit::config {

struct TranslatedLine {
    std::vector<std::string> arguments;
    std::vector<std::string> warnings;
    std::vector<std::string> secrets;  ///< Values as they were typed, which `arguments` may no longer hold.
    std::vector<std::string> refusals;

    void add(std::string flag, std::string value);
    void refuse(const std::string& flag, std::string_view why);
};

/// What it does not know, it hands on. Throws config::Error with all that is refused, and without any value.
TranslatedLine translate_line(const std::vector<std::string>& arguments, bool is_for_other_miner = false);

}  // namespace adit::config
