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

std::string head_line(const rig::Snapshot& snapshot) {
    std::string line = formatted("{}: {}; ", snapshot.rig, rig::summary(snapshot));
    if (snapshot.watts) line += formatted("{:.0f} W; ", *snapshot.watts);
    if (snapshot.energy_kwh) line += formatted("{:.2f} kWh; ", *snapshot.energy_kwh);
    return line + "up " + platform::duration_text(from_seconds(snapshot.uptime_s));
}

}  // namespace

int status(const Options& options) {
    const std::string answer = api::ask(socket_to_ask(options), {api::Request::Command::status});
    if (options.json) {
        print(answer + '\n');
        return 0;
    }

    const rig::Snapshot snapshot = api::parse_status(answer);
    std::vector<std::string> lines = {head_line(snapshot)};
    for (const std::string& notice : snapshot.notices) lines.push_back("! " + notice);
    lines.emplace_back();
    std::ranges::transform(snapshot.pools, std::back_inserter(lines), pool_line);
    lines.emplace_back();
    std::ranges::move(rig::card_table(snapshot), std::back_inserter(lines));
    std::vector<std::string> money = rig::money_table(snapshot);
    if (!money.empty()) lines.emplace_back();
    std::ranges::move(money, std::back_inserter(lines));
    for (const std::string& line : lines) print(platform::printable(line, 600) + '\n');
    return 0;
}

}  // namespace adit::cli
