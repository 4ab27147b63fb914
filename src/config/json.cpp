#include <nlohmann/json.hpp>

#include "config/alerts_section.hpp"
#include "config/power_sections.hpp"
#include "config/profit_section.hpp"

namespace adit::config {
namespace {

using Json = nlohmann::ordered_json;

Json pool_json(const pool::Settings& pool) {
    Json json = {{"name", pool.name},
                 {"url", pool.url()},
                 {"user", pool.user},
                 {"password", "***"},
                 {"algo", pool.algorithm->name},
                 {"difficulty_factor", pool.difficulty_factor},
                 {"extranonce_subscribe", pool.extranonce_subscribe},
                 {"redirect_hosts", pool.redirect_hosts},
                 {"tls_ca_file", pool.route.ca_file},
                 {"tls_pin", pool.route.pin}};
    if (!pool.coin.empty()) json["coin"] = pool.coin;
    if (pool.vote) json["vote"] = *pool.vote;
    if (pool.reads_key("personalization"))
        json["personalization"] = pool.personalization.empty() ? "auto" : pool.personalization;
    if (pool.reads_key("dialect")) json["dialect"] = pool.dialect.empty() ? "auto" : pool.dialect;
    if (pool.node) json.update({{"address", pool.node->address}, {"cookie_file", pool.node->cookie_file}});
    return json;
}

Json gpu_json(const GpuEntry& entry, const std::vector<pool::Settings>& pools) {
    Json json = {{"match", entry.place_in_list ? Json::array({entry.match}) : Json(entry.match)}};
    const auto add = [&json](const char* key, const auto& value) {
        if (value) json[key] = *value;
    };
    const GpuSettings& settings = entry.settings;
    if (entry.algorithm != nullptr) json["algo"] = entry.algorithm->name;
    for (const size_t place : settings.pools.value_or(std::vector<size_t>{}))
        json["pools"].push_back(pools[place].name);
    for (const auto& [key, celsius] : {std::pair{"stop_temp_c", settings.stop_temp_c},
                                       {"stop_memory_temp_c", settings.stop_memory_temp_c}}) {
        if (celsius) json[key] = celsius == never_too_hot ? Json("off") : Json(*celsius);
    }
    add("resume_temp_c", settings.resume_temp_c);
    add("power_limit_w", settings.controls.power_limit_w);
    add("core_clock_mhz", settings.controls.core_clock_mhz);
    add("memory_clock_mhz", settings.controls.memory_clock_mhz);
    add("core_offset_mhz", settings.controls.core_offset_mhz);
    add("memory_offset_mhz", settings.controls.memory_offset_mhz);
    add("fan_percent", settings.controls.fan_percent);
    add("target_temp_c", settings.controls.target_temp_c);
    add("fan_min_percent", settings.controls.fan_min_percent);
    add("fan_max_percent", settings.controls.fan_max_percent);
    return json;
}

Json watchdog_json(const Watchdog& watchdog) {
    // The owner's commands may hold a key, say for a switched socket.
    const auto shown = [&](std::string hardware::RecoverySettings::*command) {
        return watchdog.recovery.*command == hardware::RecoverySettings{}.*command
                   ? watchdog.recovery.*command
                   : "***";
    };
    return {{"stall_s", to_seconds(watchdog.stall)},
            {"slow_s", to_seconds(watchdog.slow)},
            {"slow_percent", watchdog.slow_percent},
            {"wrong_results", watchdog.wrong_results},
            {"restarts", watchdog.restarts},
            {"calm_s", to_seconds(watchdog.calm)},
            {"retry_s", to_seconds(watchdog.retry)},
            {"reset", watchdog.recovery.reset},
            {"reset_command", shown(&hardware::RecoverySettings::reset_command)},
            {"reboot", watchdog.recovery.reboot},
            {"reboot_command", shown(&hardware::RecoverySettings::reboot_command)},
            {"max_reboots", watchdog.max_reboots}};
}

Json schedule_json(const ScheduleEntry& entry) {
    Json json = {{"days", days_text(entry.days)},
                 {"from", minute_text(entry.from_minute)},
                 {"to", minute_text(entry.to_minute)},
                 {"pause", entry.pauses}};
    if (entry.cap_w) json["cap_w"] = *entry.cap_w;
    if (entry.price_per_kwh) json["price_per_kwh"] = *entry.price_per_kwh;
    return json;
}

std::string address_text(const std::optional<platform::Endpoint>& address) {
    return address ? address->authority() : "";
}

}  // namespace

std::string to_json(const Config& config) {
    Json all = {{"rig",
                 {{"name", config.rig_name},
                  {"backend", config.backend},
                  {"devices", config.devices},
                  {"expected_gpus", config.expected_gpus},
                  {"report_s", to_seconds(config.report_period)},
                  {"timezone", config.time_zone}}},
                {"pool", Json::array()},
                {"network",
                 {{"login_timeout_s", to_seconds(config.timeouts.login)},
                  {"reply_timeout_s", to_seconds(config.timeouts.reply)},
                  {"job_timeout_s", to_seconds(config.timeouts.job)},
                  {"failback_s", to_seconds(config.timeouts.failback)},
                  {"max_rejects", config.timeouts.max_rejects},
                  {"proxy", without_credentials(config.proxy())}}},
                {"watchdog", watchdog_json(config.watchdog)},
                {"gpu", Json::array()},
                {"power", config.cap_w ? Json{{"cap_w", *config.cap_w}} : Json::object()},
                {"schedule", Json::array()},
                {"profit", profit_json(config.profit)},
                {"alerts", alerts_json(config.alerts)},
                {"api",
                 {{"listen", address_text(config.api.listen)},
                  {"ccminer_listen", address_text(config.api.ccminer_listen)},
                  {"allow", Json::array()}}}};
    if (config.price_per_kwh) all["power"]["price_per_kwh"] = *config.price_per_kwh;
    for (const platform::Subnet& subnet : config.api.allow) all["api"]["allow"].push_back(subnet.text);
    for (const pool::Settings& pool : config.pools) all["pool"].push_back(pool_json(pool));
    for (const GpuEntry& entry : config.gpus) {
        if (entry.place_in_list > 0U) {
            all["gpu"].back()["match"].push_back(entry.match);
        } else {
            all["gpu"].push_back(gpu_json(entry, config.pools));
        }
    }
    for (const ScheduleEntry& entry : config.schedule) all["schedule"].push_back(schedule_json(entry));
    return all.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace adit::config
