#include "cli/shared_flags.hpp"

namespace adit::cli {

CLI::App& CommandAdder::operator()(const char* name, int (*function)(const Options&),
                                   const char* help) const {
    return *app.add_subcommand(name, help)->callback([&chosen = invocation.command, function] {
        chosen = function;
    });
}

CLI::Option* add_algorithm(CLI::App& command, Options& options, const std::string& remark) {
    const auto read = [&options](const std::string& name) {
        options.algorithm = config::parsed_flag("-a", name, config::parse_algorithm);
    };
    return command.add_option_function<std::string>("-a,--algo", read, algo::names() + remark)
        ->type_name("ALGO");
}

void add_devices(CLI::App& command, DeviceOptions& device) {
    command
        .add_option("-d,--devices", device.devices,
                    "Numbers or PCI addresses, with commas (default: all cards)")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("LIST");
}

void add_device_choice(CLI::App& command, DeviceOptions& device) {
    const auto read = [&device](const std::string& name) {
        device.backend = config::parsed_flag("--backend", name, config::parse_backend);
    };
    command.add_option_function<std::string>("--backend", read, "auto, " + backend::names())
        ->type_name("NAME");
    add_devices(command, device);
}

void add_device_flags(CLI::App& command, DeviceOptions& device) {
    add_device_choice(command, device);
    add_number<size_t>(command, "--shared-kb", device.overrides.shared_kb, 0, 1024,
                       "Limit a kernel's shared memory per block, in KB");
    const auto read_intensities = [&device](const std::vector<std::string>& list) {
        for (const std::string& text : list)
            device.overrides.intensities.push_back(read_number("-i", text, 0.0, 31.0));
    };
    command
        .add_option_function<std::vector<std::string>>(
            "-i,--intensity", read_intensities,
            "Batches of 2^N nonces; with commas, for each card (default: 0, automatic)")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("N");
}

void add_socket(CLI::App& command, MiningOptions& mining) {
    command.add_option("--socket", mining.socket, "The control socket")->type_name("PATH");
}

void add_state_dir(CLI::App& command, MiningOptions& mining) {
    command.add_option("--state-dir", mining.state_dir, "The place for what must survive a restart")
        ->type_name("DIR");
}

}  // namespace adit::cli
