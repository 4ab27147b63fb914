#include "api/status_json.hpp"

#include "platform/json.hpp"

namespace adit::rig {

// With defaults, since the miner that answers may be older than the binary that asks.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MoneySnapshot, revenue_btc_per_day, revenue_per_day,
                                                cost_per_day, profit_per_day)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PoolSnapshot, name, url, user, algo, coin, state, difficulty,
                                                accepted, rejected, last_error, rate, credited_rate, unit,
                                                disconnects, mined_s, reply_ms, last_accepted_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceSnapshot, index, name, pci, uuid, architecture,
                                                memory_mib, state, fault, hold, preparing, algo, rate, unit,
                                                hashes, accepted, rejected, verified, wrong, restarts, batch,
                                                pid, temp_c, memory_temp_c, watts, efficiency, fan_percent,
                                                fan_rpm, core_clock_mhz, memory_clock_mhz, power_limit_w,
                                                overclock_percent, paused_by, pool, on_backup, choice,
                                                last_restart_s, energy_kwh, money)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PowerSnapshot, schedule, cap_w, price_per_kwh)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ConfigSnapshot, path, problem, trial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Snapshot, version, rig, state, uptime_s, algo, rate, unit,
                                                accepted, rejected, unsent, wrong, watts, energy_kwh, money,
                                                missing, missing_cards, notices, notes, power, config, pools,
                                                devices)

}  // namespace adit::rig

namespace adit::api {

std::string status_json(const rig::Snapshot& snapshot) {
    return platform::json_line(snapshot);
}

rig::Snapshot parse_status(std::string_view json) {
    try {
        return nlohmann::json::parse(json).get<rig::Snapshot>();
    } catch (const nlohmann::json::exception&) {
        throw std::runtime_error("the answer is no status; is the running miner another version of adit?");
    }
}

}  // namespace adit::api
