// For the commands that talk to a running miner.
#pragma once

#include "api/control.hpp"
#include "cli/commands.hpp"

namespace adit::cli {

std::string socket_to_ask(const Options& options);

/// Sends a request that has an `api::Answer`, shows its warnings, and returns its text.
std::string command_miner(const std::string& socket, const api::Request& request);

/// To standard error at once. Unlike the log, this works after a fork.
void print_status(const std::string& line);

}  // namespace adit::cli
