// The flags of the commands that mine, or read a line for mining.
#include "cli/shared_flags.hpp"
#include "config/api.hpp"
#include "config/ccminer_options.hpp"
#include "config/coins.hpp"

namespace adit::cli {
namespace {

template <class Value>
CLI::Option* add_optional(CLI::App& command, const std::string& names, std::optional<Value>& value,
                          const std::string& help) {
    return command.add_option_function<Value>(
        names, [&value](const Value& given) { value = given; }, help);
}

/// Not as one of the library's lists, which give brackets in a password a meaning.
CLI::Option* add_for_each_url(CLI::App& command, const char* names, std::optional<std::string>& first,
                              std::vector<std::string>& rest, const char* help) {
    const CLI::callback_t read = [&first, &rest](const CLI::results_t& values) {
        first = values.front();
        rest.assign(values.begin() + 1, values.end());
        return true;
    };
    return command.add_option(names, read, help, false)->take_all();
}

void add_mining_flags(CLI::App& command, Options& options) {
    MiningOptions& mining = options.mining;
    add_device_flags(command, options.device);
    add_number(command, "--time-limit", mining.time_limit_s, 0.0, longest_time_s,
               "Stop after this many seconds");
    add_number<uint64_t>(command, "--shares-limit", mining.shares_limit, 0, UINT32_MAX,
                         "Stop after this many accepted shares");
    add_socket(command, mining);
    add_state_dir(command, mining);
}

void add_pool_flags(CLI::App& command, config::Flags& pool) {
    add_optional(command, "-a,--algo", pool.algorithm, algo::names())->type_name("ALGO");
    add_optional(command, "--coin", pool.coin, "The coin's tag, for prices; a known one stands for -a")
        ->type_name("TAG");
    command
        .add_option("-o,--url", pool.urls,
                    "The pool or node, in place of the file's; repeat it for backup pools")
        ->allow_extra_args(false)
        ->type_name("URL");
    add_for_each_url(command, "-u,--user", pool.user, pool.backup_users, "Your wallet or pool account")
        ->type_name("USER");
    add_for_each_url(command, "-p,--pass", pool.password, pool.backup_passwords,
                     "The pool password (default: x)")
        ->type_name("PASS");
    add_optional(command, "-w,--worker", pool.worker,
                 "The rig's name, joined to the user as the pool wants it")
        ->type_name("NAME");
    command.add_flag("--tls", pool.tls, "Use TLS, as stratum+ssl:// does");
    add_optional(command, "--dialect", pool.dialect, "Etchash and Ethash: ethereum_stratum or eth_proxy")
        ->type_name("NAME");
    add_optional(command, "-x,--proxy", pool.proxy, "A socks5h://, socks5:// or http:// proxy")
        ->type_name("URL");
    add_optional(command, "-f,--diff-factor,--diff", pool.difficulty_factor,
                 "Divide the pool's difficulty by this")
        ->type_name("F");
    add_optional(command, "--coinbase-addr,--address", pool.address, "Solo: where the reward goes")
        ->type_name("ADDRESS");
    add_optional(command, "--cookie-file", pool.cookie_file, "Solo: the node's cookie, in place of -u and -p")
        ->type_name("FILE");
    add_optional(command, "--pers", pool.personalization,
                 "Equihash: 8 characters, for jobs that name none (default: auto)")
        ->type_name("P");
    const auto read_vote = [&pool](const std::string& text) {
        pool.vote = read_number<uint16_t>("--vote", text, 0, pool::max_vote);
    };
    command.add_option_function<std::string>("-v,--vote", read_vote, "heavy: your vote on the block reward")
        ->type_name("N");
}

void add_output_flags(CLI::App& command, Options& options) {
    const auto read_address = [&flags = options.pool](const std::string& value) {
        flags.api_listen = config::parsed_flag("--api-port", value, [](const std::string& address) {
            return config::parse_listen_flag(address, "4067");
        });
    };
    command
        .add_option_function<std::string>(
            "--api-port", read_address,
            "Serve the status page and the metrics there; a port alone is on loopback")
        ->type_name("[IP:]PORT");
    command.add_option("--log-file", options.mining.log_file, "Copy the log to this file, of 5 MB at most")
        ->type_name("FILE");
}

void add_ccminer_flags(CLI::App& command, Options& options) {
    for (const config::CcminerOption& option : config::ccminer_options()) {
        const std::string name = formatted("--{}", option.name);
        const std::string names = option.letter != 0 ? formatted("-{},{}", option.letter, name) : name;
        const auto take = [&option, &options, name, names](const std::string& value) {
            if (option.carry_over == nullptr)
                return options.warnings.push_back(names + ": " + option.warning());
            config::parsed_flag(name.c_str(), value,
                                [&](const std::string& text) { option.carry_over(text, options.pool); });
        };
        CLI::Option* added =
            option.value_name == nullptr
                ? command.add_flag_callback(names, [take] { take(""); })
                : command.add_option_function<std::string>(names, take)->type_name(option.value_name);
        added->description(option.remark)->group("As for ccminer");
        if (option.carry_over == nullptr) added->group("")->take_last();
    }
}

/// For `run`, with the flags of ccminer that stand for another command.
void choose_run_command(const CLI::App& command, Invocation& invocation) {
    Options& options = invocation.options;
    options.pool.devices = options.device.devices;
    invocation.command = command.count("--ndevs") > 0       ? devices
                         : command.count("--cputest") > 0   ? selftest
                         : command.count("--benchmark") > 0 ? bench
                                                            : run;
    if (invocation.command == run) return;
    if (options.pool.algorithm)
        options.algorithm = config::parsed_flag("-a", *options.pool.algorithm, config::parse_algorithm);
    if (options.pool.coin) {
        options.algorithm = config::parsed_flag("--coin", *options.pool.coin, [&](const std::string& coin) {
            return config::conventions_of(config::parse_coin(coin), options.algorithm).algorithm;
        });
    }
    if (options.mining.time_limit_s > 0) options.seconds = options.mining.time_limit_s;
}

}  // namespace

void import_instead_of_running(const CLI::App& run_command, Invocation& invocation) {
    if (invocation.command != run) throw config::Error("import: this line does not mine");
    if (run_command.count("--config") > 0)
        throw config::Error(
            "-c: import takes a line's flags alone; for ccminer's file, run 'adit import FILE'");
    invocation.command = import_line;
    for (const char* flag : {"--intensity", "--shared-kb", "--time-limit", "--shares-limit", "--log-file",
                             "--socket", "--state-dir", "--helper-socket"}) {
        if (run_command.count(flag) > 0)
            invocation.options.warnings.push_back(
                formatted("{}: has no key here; give it to 'adit run'", flag));
    }
    invocation.options.mining = {};
}

void define_mining_commands(const CommandAdder& add) {
    Options& options = add.invocation.options;
    CLI::App& run_command = add("run", run, "Mine, from a config file or from flags");
    run_command.add_option("-c,--config", options.config_path, "The config (default: /etc/adit/adit.toml)")
        ->type_name("FILE");
    add_pool_flags(run_command, options.pool);
    add_mining_flags(run_command, options);
    run_command
        .add_option("--helper-socket", options.mining.helper_socket,
                    "The hardware helper's service (default: start one as a child)")
        ->type_name("PATH");
    add_output_flags(run_command, options);
    add_ccminer_flags(run_command, options);
    for (const char* names : {"-n,--ndevs", "--cputest", "--benchmark"})
        run_command.add_flag(names)->group("");
    run_command.callback(
        [&run_command, &invocation = add.invocation] { choose_run_command(run_command, invocation); });

    CLI::App& demo_command = add("demo", demo, "Mine for a few seconds against a built-in pool on loopback");
    add_algorithm(demo_command, options, " (default: one that every card can mine)");
    add_mining_flags(demo_command, options);

    add("import", import_config, "Print another miner's command line, or ccminer's config, as adit's config")
        .add_option("file", options.config_path, "ccminer's JSON file; or -- and then the command line")
        ->type_name("FILE")
        ->required();
}

}  // namespace adit::cli
