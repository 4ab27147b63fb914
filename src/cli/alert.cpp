#include <list>

#include "api/status_json.hpp"
#include "cli/remote.hpp"
#include "cli/session.hpp"
#include "platform/files.hpp"
#include "platform/system_files.hpp"
#include "platform/text.hpp"
#include "rig/alerts/message.hpp"
#include "rig/alerts/services.hpp"

namespace adit::cli {
namespace {

using rig::alerts::Outcome;

/// Rigs that share a URL and are tested together have to take turns.
constexpr int most_test_tries = 4;
constexpr Duration longest_test_wait = std::chrono::seconds(10);

/// Sends the test to one target.
class TargetTest {
public:
    TargetTest(platform::Loop& loop, const config::Config& config, config::AlertTarget target,
               std::function<void()> on_end)
        : loop_(loop), config_(config), target_(std::move(target)), on_end_(std::move(on_end)) {
        send();
    }

    bool has_passed() const { return outcome_.kind == Outcome::Kind::delivered; }

    std::string line() const {
        const std::string result = has_passed() ? "ok" : "FAILED, " + outcome_.why;
        return platform::printable(formatted("{} {}: {}", target_.name, target_.url.shown, result), 1000) +
               '\n';
    }

private:
    void send() {
        const std::string text = rig::alerts::test_message(config_.rig_name, target_.service);
        call_.emplace(loop_, rig::alerts::request_for(target_, text),
                      platform::Route{.proxy = config_.proxy()},
                      [this](const platform::HttpCall::Reply& reply) { answered(reply); });
    }

    void answered(const platform::HttpCall::Reply& reply) {
        outcome_ = rig::alerts::outcome_of(target_, reply);
        const bool waits = outcome_.kind == Outcome::Kind::limited && outcome_.wait > Duration{} &&
                           outcome_.wait <= longest_test_wait && ++tries_ < most_test_tries;
        waits ? retry_timer_.start(outcome_.wait) : on_end_();
    }

    platform::Loop& loop_;
    const config::Config& config_;
    config::AlertTarget target_;
    std::function<void()> on_end_;
    Outcome outcome_;
    int tries_ = 0;
    std::optional<platform::HttpCall> call_;
    platform::Timer retry_timer_{loop_, [this] { send(); }};
};

std::optional<rig::Snapshot> status_if_running(const Options& options) {
    try {
        return api::parse_status(api::ask(socket_to_ask(options), {api::Request::Command::status}));
    } catch (const api::NoMiner&) {
        return std::nullopt;
    }
}

/// The file may leave its pools to the miner's flags.
config::Config parse_despite_missing_pools(const std::string& text, const std::string& path) {
    try {
        return config::parse_despite_missing_files(text, path, {});
    } catch (const config::Error& error) {
        try {
            return config::parse_despite_missing_files(text, path,
                                                       {.urls = {"stratum+tcp://unused.invalid:1"},
                                                        .algorithm = std::string(algo::all().front()->name),
                                                        .user = "unused"});
        } catch (const config::Error& other) {
            // With no pool at all, the first error hides any that comes later in the file.
            throw std::string_view(error.what()).find("pool: is missing") != std::string_view::npos ? other
                                                                                                    : error;
        }
    }
}

config::Config config_to_test(const Options& options) {
    const std::optional<rig::Snapshot> miner =
        options.config_path.empty() ? status_if_running(options) : std::nullopt;
    if (miner && miner->config.path.empty())
        throw config::Error("the miner has no config file, and so no [alerts]");
    const std::string path = miner ? miner->config.path
                             : options.config_path.empty()
                                 ? platform::system_path(config::default_path).string()
                                 : options.config_path;
    if (access(path.c_str(), R_OK) != 0 && errno == EACCES)
        throw config::Error(formatted("this user cannot read {}; use sudo", path));

    config::Config config = parse_despite_missing_pools(config::read_text(path), path);
    if (miner) config.rig_name = miner->rig;
    for (const std::string& warning : config.warnings) {
        if (warning.find(": alerts.") != std::string::npos) print_status("warning: " + warning);
    }
    if (config.alerts.targets.empty()) throw config::Error(path + ": has no URL in [alerts]");
    return config;
}

}  // namespace

int alert(const Options& options) {
    const config::Config config = config_to_test(options);
    platform::Loop loop;
    size_t running = config.alerts.targets.size();
    std::list<TargetTest> tests;
    for (const config::AlertTarget& target : config.alerts.targets) {
        tests.emplace_back(loop, config, target, [&] {
            if (--running == 0) loop.stop();
        });
    }
    loop.run();
    for (const TargetTest& test : tests) print(test.line());
    return std::ranges::all_of(tests, &TargetTest::has_passed) ? 0 : 1;
}

}  // namespace adit::cli
