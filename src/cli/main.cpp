#include <fcntl.h>

#include <csignal>
#include <filesystem>

#include "cli/arguments.hpp"
#include "cli/process_list.hpp"
#include "platform/log.hpp"
#include "platform/stop_signals.hpp"

namespace {

enum ExitStatus { done = 0, failed = 1, bad_usage = 2 };

/// Else a socket or a file would get a stream's number, and with it the log. A result still cannot be
/// written.
void fill_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    }
}

void open_log_file(const adit::cli::Options& options) {
    const std::string& path = options.mining.log_file;
    const std::string config = options.config_path.empty() ? adit::config::default_path : options.config_path;
    if (std::error_code ignored; std::filesystem::equivalent(path, config, ignored))
        throw adit::config::Error("--log-file: is the config; name another file");
    try {
        adit::log::copy_to_file(path);
    } catch (const std::runtime_error& error) {
        throw adit::config::Error(std::string("--log-file: ") + error.what());
    }
}

int run_command(int argc, char** argv) {
    try {
        const auto invocation = adit::cli::parse_arguments({argv + 1, argv + argc});
        adit::cli::hide_secrets({argv + 1, argv + argc}, invocation.options.pool);
        if (invocation.command == nullptr) return done;
        if (!invocation.options.mining.log_file.empty()) open_log_file(invocation.options);
        for (const std::string& warning : invocation.options.warnings) adit::log::warning("{}", warning);
        return invocation.command(invocation.options);
    } catch (const adit::platform::Stopped&) {
        return done;
    } catch (const adit::config::Error& error) {
        adit::log::write(adit::log::Level::error, error.what());
        return bad_usage;
    } catch (const std::exception& error) {
        adit::log::write(adit::log::Level::error, error.what());
        return failed;
    }
}

}  // namespace

int main(int argc, char** argv) {
    fill_closed_streams();
    // A log or a peer that goes away, or a file that may grow no more, must not end the miner.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    const int status = run_command(argc, argv);
    adit::log::flush();
    return status;
}
