#include <iostream>

#include "cli/config_change.hpp"
#include "cli/remote.hpp"
#include "config/pool_swap.hpp"
#include "platform/text.hpp"

namespace adit::cli {
namespace {

/// Not by the name /dev/stdin, which cannot be opened where SSH has made it a socket.
std::string standard_input() {
    std::string text(config::max_file_bytes + 1, '\0');
    std::cin.read(text.data(), static_cast<std::streamsize>(text.size()));
    text.resize(static_cast<size_t>(std::cin.gcount()));
    return text;
}

int apply_pools(const ConfigChange& change, const config::PoolSwap::File& pools) {
    // The miner then runs on its last good config, whose card settings would go without a word.
    if (change.has_miner() && platform::trimmed(change.old_text()).empty())
        throw config::Error(change.path() + " is missing or empty; apply a whole config");
    const config::PoolSwap swap({change.old_text(), change.path()}, pools);
    if (const auto& unused = swap.unused_sections(); !unused.empty()) {
        print_status(formatted("warning: {}: only its pools are taken; left out: {}", pools.path,
                               platform::joined({unused.begin(), unused.end()})));
    }
    try {
        change.check(swap.text());
    } catch (const config::Error& error) {
        std::string text = swap.at_its_source(error.what());
        // Which of the new pools those cards should mine at is not for adit to guess.
        if (text.find(": gpu.pools: no pool is named ") != std::string::npos)
            text += "; give a new pool that name, or change both with 'adit edit'";
        throw config::Error(text);
    }
    return change.make(swap.text());
}

}  // namespace

int apply(const Options& options) {
    const std::string& source = options.new_config_path;
    if (source.empty()) throw config::Error("name the new config, or a file of pools with --pools");
    const std::string text = source == "-" ? standard_input() : config::read_text(source);
    const ConfigChange change(options);
    if (options.pools_only) return apply_pools(change, {text, source == "-" ? "standard input" : source});
    change.check(text);
    change.show_dropped_settings(text);
    return change.make(text);
}

}  // namespace adit::cli
