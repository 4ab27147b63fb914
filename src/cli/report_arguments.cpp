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

    CLI::App& fleet_command = add("fleet", fleet, "Ask many rigs over HTTP, and give a line for each");
    fleet_command.preparse_callback([&options](size_t /*arguments*/) { options.timeout_s = 5; });
    fleet_command.add_option("rigs", options.rigs, "Where their api.listen is; the default port is 4067")
        ->type_name("HOST[:PORT]")
        ->required();
    fleet_command.add_flag("--json", options.json, "Print JSON");
    add_number(fleet_command, "--timeout", options.timeout_s, 0.1, longest_time_s,
               "How long a rig may take to answer (default: 5)");
}

}  // namespace adit::cli
