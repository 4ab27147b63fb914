#include "worker/process.hpp"

#include <poll.h>

#include "kawpow/program.hpp"
#include "platform/child.hpp"
#include "worker/scan_loop.hpp"
#include "worker/scanners.hpp"
#include "worker/solvers.hpp"

namespace adit::worker {
namespace {

struct SupervisorGone {};

void report(const Report& message) {
    if (!platform::write_all(STDOUT_FILENO, encode(message) + '\n')) throw SupervisorGone{};
}

class CommandReader {
public:
    /// Passes on the commands that have come. With `wait`, it sleeps until there is something to read.
    void deliver(ScanLoop& loop, bool wait) {
        pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
        if (poll(&input, 1, wait ? -1 : 0) <= 0) return;
        const ssize_t size = read(STDIN_FILENO, bytes_.data(), bytes_.size());
        if (size <= 0) throw SupervisorGone{};
        lines_.append({bytes_.data(), static_cast<size_t>(size)});
        while (const auto line = lines_.next()) loop.handle(decode_command(*line));
    }

private:
    std::array<char, 16384> bytes_{};
    platform::LineBuffer lines_{65536};
};

/// The error boundary of the process: whatever goes wrong is reported, and ends it.
template <class Body>
int run(Body body, const char* process_name = "adit-worker") {
    platform::behave_as_child(process_name);
    Failure failure;
    try {
        body();
        return 0;
    } catch (const SupervisorGone&) {
        return 0;
    } catch (const kernels::DeviceError& error) {
        failure = {error.what(), error.permanent()};
    } catch (const std::exception& error) {
        failure = {error.what(), false};
    }
    platform::write_all(STDOUT_FILENO, encode(failure) + '\n');
    return 1;
}

}  // namespace

int serve(kernels::Backend backend, const kernels::ScannerOptions& options,
          std::optional<uint32_t> fixed_batch) {
    return run([&] {
        if (backend == kernels::Backend::cuda) kernels::open_card();
        report(Ready{});

        CommandReader commands;
        ScanLoop loop(
            {.make_scanner =
                 [&](const algo::Algorithm& algorithm, const kernels::DatasetRecipe& dataset) {
                     return choose_scanner(algorithm, backend,
                                           {options.shared_bytes, options.max_blocks, dataset});
                 },
             .make_solver =
                 [&](const algo::Algorithm& algorithm) { return choose_solver(algorithm, backend, options); },
             .report = report,
             .poll_commands = [&] { commands.deliver(loop, false); },
             .now = Clock::now},
            fixed_batch);
        while (true) {
            if (!loop.busy()) commands.deliver(loop, true);
            loop.step();
        }
    });
}

int report_cards() {
    return run([] { report(Cards{kernels::list_cards()}); });
}

int make_supply(const pow::dag::Rule& rule, uint32_t height, int architecture, const std::string& path) {
    const auto make = [&] {
        const pow::dag::Epoch epoch = rule.epoch_at(height);
        platform::fill_and_seal(path, architecture > 0 && rule.has_programs()
                                          ? kernels::kawpow::compile(height / rule.period, architecture)
                                          : pow::dag::make_light_cache(epoch.seed(), epoch.rows()));
    };
    return run(make, "adit-supply");
}

}  // namespace adit::worker
