#include "api/status_json.hpp"
#include "cli/remote.hpp"
#include "cli/session.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"
#include "rig/card_table.hpp"

namespace adit::cli {
namespace {

std::string pool_line(const rig::PoolSnapshot& pool) {
    std::string line = formatted("pool {} ({}): {}", pool.name, pool.algo, pool.state);
    if (pool.state == "mining") {
        line += formatted(" at difficulty {:g}; {} measured, {} credited", pool.difficulty,
                          platform::rate_text(pool.rate, pool.unit),
                          platform::rate_text(pool.credited_rate, pool.unit));
    } else if ((pool.state == "down" || pool.state == "stopped") && !pool.last_error.empty()) {
        line += ": " + pool.last_error;
    }
    return line;
}

}  // namespace

int status(const Options& options) {
    const std::string answer = api::ask(socket_to_ask(options), {api::Request::Command::status});
    if (options.json) {
        print(answer + '\n');
        return 0;
    }

    const rig::Snapshot snapshot = api::parse_status(answer);
    std::vector<std::string> lines = {
        formatted("{}: {}; {}up {}", snapshot.rig, rig::summary(snapshot),
                  snapshot.watts ? formatted("{:.0f} W; ", *snapshot.watts) : "",
                  platform::duration_text(from_seconds(snapshot.uptime_s)))};
    for (const std::string& notice : snapshot.notices) lines.push_back("! " + notice);
    lines.emplace_back();
    std::ranges::transform(snapshot.pools, std::back_inserter(lines), pool_line);
    lines.emplace_back();
    std::ranges::move(rig::card_table(snapshot), std::back_inserter(lines));
    for (const std::string& line : lines) print(platform::printable(line, 600) + '\n');
    return 0;
}

}  // namespace adit::cli
