// The flags of the commands that check and change the config.
#include "cli/shared_flags.hpp"

namespace adit::cli {
namespace {

void add_change_flags(CLI::App& command, Options& options) {
    command.add_option("-c,--config", options.config_path, "The config to replace (default: the miner's)")
        ->type_name("FILE");
    add_number(command, "--confirm", options.confirm_s, 1.0, longest_time_s,
               "Put the old config back unless a share is accepted in this many seconds");
    add_socket(command, options.mining);
}

}  // namespace

void define_config_commands(const CommandAdder& add) {
    Options& options = add.invocation.options;
    CLI::App& check_command = add("check", check, "Validate a config file");
    check_command.add_option("file", options.config_path, "The config")->type_name("FILE")->required();
    check_command.add_flag("--json", options.json, "Print the effective config, with secrets hidden");

    add_socket(add("reload", reload, "Have the running miner read its config again"), options.mining);

    add_change_flags(add("edit", edit, "Edit the config; it is checked before it is saved and reloaded"),
                     options);

    CLI::App& apply_command = add("apply", apply, "Check a new config, put it in place, and reload");
    CLI::Option* whole =
        apply_command.add_option("file", options.new_config_path, "The new config, or - for standard input")
            ->type_name("FILE");
    apply_command
        .add_option("--pools", options.new_config_path,
                    "Take only the pools of this file, and keep the rest of the config")
        ->type_name("FILE")
        ->each([&options](const std::string& /*path*/) { options.pools_only = true; })
        ->excludes(whole);
    add_change_flags(apply_command, options);

    add_change_flags(add("rollback", rollback, "Undo the last change of the config, and reload"), options);
}

}  // namespace adit::cli
