// What the files that define the commands' flags have in common.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/arguments.hpp"
#include "config/pools.hpp"
#include "platform/text.hpp"

namespace adit::cli {

inline constexpr double longest_time_s = 1e9;

/// Adds a command, which becomes the invocation's when it is given.
struct CommandAdder {
    CLI::App& app;
    Invocation& invocation;

    CLI::App& operator()(const char* name, int (*function)(const Options&), const char* help) const;
};

void define_mining_commands(const CommandAdder& add);
/// For a line that has been parsed as one of `run`.
void import_instead_of_running(const CLI::App& run_command, Invocation& invocation);
void define_config_commands(const CommandAdder& add);
void define_report_commands(const CommandAdder& add);

/// The library would read 010 as eight.
template <class Number>
Number read_number(const char* flag, const std::string& text, Number least, Number most) {
    return config::parsed_flag(
        flag, text, [&](const std::string& digits) { return platform::parse_number(digits, least, most); });
}

template <class Number>
CLI::Option* add_number(CLI::App& command, const char* name, Number& value, Number least, Number most,
                        const std::string& help) {
    const auto read = [=, &value](const std::string& text) { value = read_number(name, text, least, most); };
    return command.add_option_function<std::string>(name, read, help)
        ->type_name(std::is_integral_v<Number> ? "N" : "S");
}

CLI::Option* add_algorithm(CLI::App& command, Options& options, const std::string& remark = "");
void add_devices(CLI::App& command, DeviceOptions& device);
/// With the backend.
void add_device_choice(CLI::App& command, DeviceOptions& device);
/// With the shape of launches too.
void add_device_flags(CLI::App& command, DeviceOptions& device);
void add_socket(CLI::App& command, MiningOptions& mining);
void add_state_dir(CLI::App& command, MiningOptions& mining);

}  // namespace adit::cli
