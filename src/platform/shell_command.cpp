#include "platform/shell_command.hpp"

#include <algorithm>
#include <csignal>

#include "platform/spawn.hpp"
#include "platform/text.hpp"

namespace adit::platform {
namespace {

constexpr size_t max_quoted_output = 200;

}  // namespace

ShellCommand::ShellCommand(Loop& loop, const std::string& command, std::vector<std::string> variables,
                           Duration limit, OnEnd on_end)
    : limit_timer_(loop,
                   [this, limit] {
                       kill();
                       end("was killed at its timeout of " + duration_text(limit));
                   }),
      on_end_(std::move(on_end)) {
    std::array<int, 2> ends{};
    check_uv(uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0), "make a pipe");
    pipe_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    poll_.emplace(loop, pipe_.get(), [this](Poll::Ready /*ready*/) { read_output(); });
    poll_->watch({.readable = true, .writable = false});

    const auto on_exit = [](uv_process_t* process, int64_t status, int signal) {
        Loop::call(process->loop, [&] {
            auto& self = *static_cast<ShellCommand*>(process->data);
            self.running_ = false;
            self.end(status == 0 && signal == 0 ? std::nullopt : std::optional(exit_text(status, signal)));
        });
    };
    spawn(loop, process_.get(),
          {.file = "/bin/sh",
           .arguments = {"sh", "-c", command},
           .variables = std::move(variables),
           .streams = {-1, theirs.get(), theirs.get()},
           .own_session = true},
          on_exit, "/bin/sh");
    running_ = true;
    limit_timer_.start(limit);
}

void ShellCommand::kill() {
    if (running_) ::kill(-process_.get()->pid, SIGKILL);
}

void ShellCommand::read_output() {
    std::array<char, 4096> bytes;
    const ssize_t size = read(pipe_.get(), bytes.data(), bytes.size());
    if (size == 0) poll_.reset();
    if (size > 0 && output_.size() <= max_quoted_output)
        output_.append(bytes.data(), static_cast<size_t>(size));
}

void ShellCommand::end(const std::optional<std::string>& failure) {
    limit_timer_.stop();
    const OnEnd on_end = std::exchange(on_end_, nullptr);
    if (!on_end) return;
    read_output();
    std::ranges::replace(output_, '\n', ' ');
    const std::string quote = printable(trimmed(output_), max_quoted_output);
    on_end(failure && !quote.empty() ? *failure + ": " + quote : failure);
}

}  // namespace adit::platform
