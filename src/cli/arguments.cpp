#include "cli/arguments.hpp"

#include "cli/pasted_line.hpp"
#include "cli/shared_flags.hpp"
#include "config/command_line.hpp"
#include "config/line_flags.hpp"
#include "config/pools.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"
#include "platform/version.hpp"

namespace adit::cli {
namespace {

template <class Number>
CLI::Option* add_optional_number(CLI::App& command, const char* name, std::optional<Number>& value,
                                 const std::string& help) {
    const auto read = [name, &value](const std::string& text) {
        value = read_number<Number>(name, text, 0, std::numeric_limits<Number>::max());
    };
    return command.add_option_function<std::string>(name, read, help)->type_name("N");
}

void add_height(CLI::App& command, Options& options, const std::string& remark = "") {
    add_optional_number(command, "--height", options.height,
                        "The block's height, where the dataset depends on it" + remark);
}

/// With the flags of all algorithms. The one that is chosen refuses the others'.
void add_input(CLI::App& command, Options& options) {
    add_algorithm(command, options)->required();
    command.add_option("header", options.header_hex, "The header's bytes")->type_name("HEX")->required();
    add_height(command, options);
    for (const algo::Algorithm* algorithm : algo::all()) {
        for (const algo::Flag& flag : algorithm->flags) {
            const std::string name(flag.name);
            if (command.get_option_no_throw(name) != nullptr) continue;
            const auto read = [&options, name](const std::string& text) {
                options.algorithm_flags[name] = text;
            };
            command.add_option_function<std::string>(name, read, std::string(flag.help))
                ->type_name(std::string(flag.value_name));
        }
    }
}

/// A flag that is given makes a plan; with none, the miner goes on with the one that it has.
void add_plan_flags(CLI::App& command, std::optional<tune::Plan>& given) {
    const auto add = [&](const char* names, const char* value_name, const char* help, auto read) {
        const auto take = [&given, names, read](const std::vector<std::string>& values) {
            if (!given) given = tune::Plan{};
            for (const std::string& value : values)
                config::parsed_flag(names, value, [&](const std::string& text) { read(*given, text); });
        };
        return command.add_option_function<std::vector<std::string>>(names, take, help)
            ->type_name(value_name)
            ->allow_extra_args(false)
            ->excludes("--status", "--stop");
    };
    add("-a,--algo", "LIST", "With commas (default: those of each card's pools)",
        [](tune::Plan& plan, const std::string& name) {
            plan.algorithms.emplace_back(config::parse_algorithm(name)->name);
        })
        ->delimiter(',');
    add("-d,--devices", "LIST", "Numbers or PCI addresses, with commas (default: all in use)",
        [](tune::Plan& plan, const std::string& name) { plan.devices.push_back(name); })
        ->delimiter(',');
    constexpr tune::PerKnob<const char*> helps{
        "Watts (with no bounds at all: from the card's lowest to its usual limit)",
        "The locked clock, in MHz", "MHz", "MHz of transfer rate"};
    for (const tune::Knob knob : tune::knobs) {
        add(tune::knob_flags[knob], "LOW:HIGH", helps[knob],
            [knob](tune::Plan& plan, const std::string& text) {
                plan.bounds[knob] = tune::parse_bounds(knob, text);
            });
    }
    add("--cap", "W", "Seek the most work at this many watts a card, and not per joule",
        [](tune::Plan& plan, const std::string& text) { plan.cap_w = platform::parse_number(text, 1, 2000); })
        ->excludes(tune::knob_flags[tune::power_limit]);
    add("--seconds", "S", "How long each step lasts (default: 30)",
        [](tune::Plan& plan, const std::string& text) {
            plan.step_s = platform::parse_number(text, tune::shortest_step_s, tune::longest_step_s);
        });
}

void add_tune_flags(CLI::App& command, Options& options) {
    tune::Order& order = options.tune.order;
    command.add_flag_callback(
        "--status", [&order] { order.verb = tune::Order::Verb::show; }, "Only show how far it is");
    command
        .add_flag_callback(
            "--stop", [&order] { order.verb = tune::Order::Verb::stop; },
            "Stop, and go back to the config's settings")
        ->excludes("--status");
    add_plan_flags(command, order.plan);
    command.add_flag("--fresh", order.fresh, "Start over, and forget which settings have failed")
        ->excludes("--status", "--stop");
    command.add_flag("--no-wait", options.tune.no_wait, "End as soon as the miner has taken it on");
    command.add_flag("--json", options.json, "Print JSON in place of the entries");
    add_socket(command, options.mining);
    // In the place of the long lists of what each flag excludes.
    for (CLI::Option* option : command.get_options())
        if (!option->get_excludes().empty()) option->option_text(option->get_type_name() + " ");
}

void add_doctor_flags(CLI::App& command, Options& options) {
    CLI::Option* report =
        command.add_flag("--report", options.report,
                         "Print what a bug report needs, with self-tests and rates, and no secret");
    command
        .add_option("-c,--config", options.config_path,
                    "The config (default: the miner's, or /etc/adit/adit.toml)")
        ->type_name("FILE");
    add_algorithm(command, options, " (default: test those of the config, or all)")->needs(report);
    add_device_choice(command, options.device);
    add_number(command, "--timeout", options.timeout_s, 1.0, longest_time_s,
               "How long a driver may take to list its cards (default: 60)");
    add_socket(command, options.mining);
    add_state_dir(command, options.mining);
}

void add_alert_flags(CLI::App& command, Options& options) {
    command.add_flag("--test")->description("Send a test to each, and say whether it was taken")->required();
    command
        .add_option("-c,--config", options.config_path,
                    "The config (default: the miner's, or /etc/adit/adit.toml)")
        ->type_name("FILE");
    add_socket(command, options.mining);
}

void add_pause_flags(CLI::App& command, Options& options) {
    add_devices(command, options.device);
    add_socket(command, options.mining);
}

void define_commands(const CommandAdder& add) {
    Options& options = add.invocation.options;
    define_mining_commands(add);

    CLI::App& bench_command = add("bench", bench, "Measure the rate offline, with results checked");
    add_algorithm(bench_command, options, " (default: all)");
    add_number(bench_command, "--seconds", options.seconds, 0.1, longest_time_s,
               "How long to measure each, after set-up (default: 5)");
    bench_command.add_flag("--json", options.json, "Print JSON");
    add_height(bench_command, options, " (default: about today's)");
    add_device_flags(bench_command, options.device);

    CLI::App& selftest_command = add("selftest", selftest, "Check known answers on every card");
    add_algorithm(selftest_command, options, " (default: all)");
    add_device_flags(selftest_command, options.device);

    add("algorithms", algorithms, "List the algorithms that this build mines")
        .add_flag("--json", options.json, "Print JSON");

    add_device_flags(add("devices", devices, "List the cards"), options.device);

    add_doctor_flags(
        add("doctor", diagnose_cards, "Say whether each card can mine, and if not why and what to do"),
        options);

    define_config_commands(add);
    define_report_commands(add);
    add_alert_flags(add("alert", alert, "Try the URLs of the config's [alerts]"), options);

    add_pause_flags(add("pause", pause, "Have the running miner idle its cards"), options);
    add_pause_flags(add("resume", resume, "End a pause, and try the disabled cards"), options);

    add_tune_flags(
        add("tune", tune_cards, "Have the running miner search for its best power limits and clocks"),
        options);

    CLI::App& hash_command = add("hash", hash, "Print a header's hash");
    add_input(hash_command, options);

    CLI::App& scan_command = add("scan", scan, "Print every nonce in a range that meets a target");
    add_input(scan_command, options);
    scan_command
        .add_option("--target", options.target_hex, "As long as a hash, in the byte order of 'adit hash'")
        ->type_name("HEX")
        ->required();
    add_number<uint64_t>(scan_command, "--start", options.start, 0, UINT64_MAX,
                         "The first nonce (default: 0)");
    add_number<uint64_t>(scan_command, "--count", options.count, 0, algo::nonces_in_input, "How many nonces")
        ->required();
    add_device_flags(scan_command, options.device);

    CLI::App& solve_command =
        add("solve", solve, "Print each solution of a header, as for Equihash or Cuckaroo");
    add_input(solve_command, options);
    add_device_flags(solve_command, options.device);

    CLI::App& verify_command = add("verify", verify, "Check a solution, and name the rules it breaks");
    add_input(verify_command, options);
    verify_command.add_option("solution", options.solution_hex, "As 'adit solve' prints it")
        ->type_name("SOLUTION")
        ->required();

    CLI::App& helper_command = add("helper", helper, "The hardware helper, as its service runs it");
    helper_command.add_option("-c,--config", options.config_path, "Holds the commands for reset and reboot")
        ->type_name("FILE");
    helper_command.add_option("--socket", options.mining.socket, "Where it listens")->type_name("PATH");
    helper_command
        .add_option("--miner-user", options.miner_user, "The user that may connect (default: its own)")
        ->type_name("USER");
    helper_command.add_option("--state-dir", options.mining.state_dir, "Where it notes what it has set")
        ->type_name("DIR");
    helper_command.add_flag("--restore", options.restore, "Undo what a helper that died had set, and end");

    CLI::App& resource_command =
        *add("resource", resource, "The process that builds a light cache or a program for the workers")
             .group("");
    add_algorithm(resource_command, options)->required();
    resource_command.add_option("id", options.resource_id)->required();
    resource_command.add_option("path", options.resource_path)->required();

    CLI::App& worker_command = *add("worker", worker, "The process that adit starts for each card").group("");
    worker_command.add_flag("--list", options.list_cards);
    worker_command.add_option("--uuid", options.uuid);
    add_device_flags(worker_command, options.device);
}

/// The arguments of `run` with adit's own flags in the place of another miner's.
std::vector<std::string> own_run_arguments(const PastedLine& pasted, Options& options) {
    config::TranslatedLine line = config::translate_line(pasted.flags, pasted.is_for_other_miner);
    options.warnings = std::move(line.warnings);
    options.pool.other_secrets = std::move(line.secrets);
    line.arguments.insert(line.arguments.begin(), "run");
    return line.arguments;
}

/// The library would print them all, and one may be the password of a flag that it does not know.
std::string first_unexpected(const std::vector<std::string>& arguments) {
    const std::string& first = arguments.at(0);
    if (first.starts_with('-')) return formatted("{}: unknown flag", first.substr(0, first.find('=')));
    return formatted("'{}' belongs to no flag", first);
}

}  // namespace

Invocation parse_arguments(std::vector<std::string> arguments) {
    CLI::App app("adit: an open, fee-free GPU miner", "adit");
    app.footer(
        "To mine as with ccminer:  adit -a ALGO -o URL -u USER -p PASS\nFor a command's flags:    adit "
        "COMMAND --help");
    app.set_version_flag("-V,--version", formatted("adit {} ({})", version, backend::builds()));
    app.require_subcommand(1);
    Invocation invocation;
    define_commands({app, invocation});
    for (CLI::App* command : app.get_subcommands({})) command->footer("");
    app.get_subcommand("run")->footer(
        "The usual flags of T-Rex, lolMiner, GMiner, Rigel, SRBMiner and miniZ work too; see "
        "docs/moving.md.");

    if (arguments.empty()) throw config::Error("no command; try 'adit demo', or see 'adit --help'");
    const std::string first = arguments.front();
    if (config::is_flag(first)) {
        if (app.get_option_no_throw(first) == nullptr) arguments.insert(arguments.begin(), "run");
    } else if (app.get_subcommands([&](const CLI::App* command) { return command->check_name(first); })
                   .empty()) {
        throw config::Error(formatted("unknown command '{}'; see 'adit --help'", first));
    }

    const std::vector<std::string> rest(arguments.begin() + 1, arguments.end());
    const std::optional<PastedLine> imported = first == "import" ? pasted_line(rest) : std::nullopt;
    if (imported || arguments.front() == "run")
        arguments = own_run_arguments(imported.value_or(PastedLine{rest}), invocation.options);

    const std::string command = arguments.front();
    std::ranges::reverse(arguments);
    try {
        app.parse(arguments);
        if (imported) import_instead_of_running(*app.get_subcommand("run"), invocation);
    } catch (const CLI::Success& request) {
        app.exit(request);
    } catch (const CLI::ExtrasError& error) {
        const std::vector<std::string> extras = app.remaining(true);
        throw config::Error(formatted(
            "{}; see 'adit {} --help'",
            command == "run" && !extras.empty() ? first_unexpected(extras) : error.what(), command));
    } catch (const CLI::ParseError& error) {
        throw config::Error(formatted("{}; see 'adit {} --help'", error.what(), command));
    }
    return invocation;
}

}  // namespace adit::cli
