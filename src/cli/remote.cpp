#include "cli/remote.hpp"

#include "cli/session.hpp"
#include "platform/text.hpp"

namespace adit::cli {
namespace {

int print_answer(const Options& options, api::Request::Command command) {
    api::Request request{.command = command};
    for (const std::string& entry : options.device.devices) {
        const std::string& name = request.devices.emplace_back(platform::trimmed(entry));
        // An empty one would stand for the whole rig.
        if (name.empty() || name.find_first_not_of("0123456789abcdefABCDEF:.") != std::string::npos)
            throw config::Error(
                formatted("-d: '{}' is no card's number or PCI address", platform::printable(name, 40)));
    }
    print(platform::printable(command_miner(socket_to_ask(options), request), 1000) + '\n');
    return 0;
}

}  // namespace

std::string socket_to_ask(const Options& options) {
    return options.mining.socket.empty() ? api::default_socket_to_ask() : options.mining.socket;
}

std::string command_miner(const std::string& socket, const api::Request& request) {
    const api::Answer answer = api::successful_answer(api::ask(socket, request));
    for (const std::string& warning : answer.warnings) print_status("warning: " + warning);
    return answer.text;
}

void print_status(const std::string& line) {
    platform::write_all(STDERR_FILENO, platform::printable(line, 1000) + '\n');
}

int pause(const Options& options) {
    return print_answer(options, api::Request::Command::pause);
}

int resume(const Options& options) {
    return print_answer(options, api::Request::Command::resume);
}

int reload(const Options& options) {
    return print_answer(options, api::Request::Command::reload);
}

}  // namespace adit::cli
