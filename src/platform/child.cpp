#include "platform/child.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <thread>

#include "platform/spawn.hpp"

namespace adit::platform {
namespace {

constexpr size_t max_child_line = size_t{128} * 1024;

}  // namespace

Child::Child(Loop& loop, std::vector<std::string> arguments, const std::string& variable, Events events)
    : on_exit_(std::move(events.on_exit)) {
    const std::string what = "a " + arguments.front();
    std::array<int, 2> ends{};
    check_uv(uv_socketpair(SOCK_STREAM, 0, ends.data(), 0, 0), "make a channel to " + what);
    const Descriptor theirs(ends[1]);
    channel_.emplace(loop, Descriptor(ends[0]), max_child_line,
                     Channel::Events{.on_line = std::move(events.on_line), .on_closed = [] {}});

    arguments.insert(arguments.begin(), "adit");
    Program program{.file = "/proc/self/exe",  // still this version after an update has replaced the file
                    .arguments = std::move(arguments),
                    .streams = {theirs.get(), theirs.get(), STDERR_FILENO}};
    if (!variable.empty()) program.variables.push_back(variable);
    const auto on_exit = [](uv_process_t* process, int64_t status, int signal) {
        Loop::call(process->loop, [&] { static_cast<Child*>(process->data)->exited(status, signal); });
    };
    spawn(loop, process_.get(), std::move(program), on_exit, what);
    running_ = true;
}

Child::~Child() {
    if (!running_) return;
    kill();
    wait_until(*killed_at_ + std::chrono::seconds(1));
}

void Child::kill() {
    if (!running_ || killed_at_) return;
    killed_at_ = Clock::now();
    uv_process_kill(process_.get(), SIGKILL);
}

void Child::ask_to_end(Duration patience) {
    if (!running_ || killed_at_) return;
    uv_process_kill(process_.get(), SIGTERM);
    uv_process_kill(process_.get(), SIGCONT);
    wait_until(Clock::now() + patience);
}

void Child::wait_until(Instant deadline) {
    while ((running_ = waitpid(pid(), nullptr, WNOHANG) == 0) && Clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void Child::exited(int64_t status, int signal) {
    running_ = false;
    channel_->receive();
    const auto on_exit = on_exit_;
    on_exit(exit_text(status, signal));
}

void behave_as_child(const char* process_name, int signal_when_orphaned) {
    prctl(PR_SET_NAME, process_name);
    prctl(PR_SET_PDEATHSIG, signal_when_orphaned);
    std::signal(SIGINT, SIG_IGN);
    // Meant for the parent, which reloads on it.
    std::signal(SIGHUP, SIG_IGN);
    // libcurl leaves its sockets open across exec, and a copy here would keep a connection alive.
    closefrom(STDERR_FILENO + 1);
}

}  // namespace adit::platform
