// The flags of the commands that say how a rig is doing.
#include "cli/shared_flags.hpp"

namespace adit::cli {

void define_report_commands(const CommandAdder& add) {
    Options& options = add.invocation.options;
    CLI::App& status_command = add("status", status, "Ask the running miner how it is doing");
    status_command.add_flag("--json", options.json, "Print JSON");
    add_socket(status_command, options.mining);

    CLI::App& incidents_command = add("incidents", incidents, "List what has gone wrong");
    incidents_command.add_flag("--json", options.json, "Print JSON");
    add_socket(incidents_command, options.mining);
    add_state_dir(incidents_command, options.mining);
}

}  // namespace adit::cli
