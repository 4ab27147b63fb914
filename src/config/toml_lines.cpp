#include "config/toml_lines.hpp"

#include <sstream>

#include "config/toml.hpp"
#include "platform/format.hpp"

namespace adit::config {

std::string toml_line(std::string_view key, const std::optional<std::string>& text) {
    if (!text) return "";
    std::ostringstream line;
    const toml::value<std::string> value(*text);
    line << key << " = " << toml::toml_formatter(value, toml::format_flags::none) << '\n';
    return line.str();
}

std::string toml_line(std::string_view key, std::optional<double> number) {
    return number ? formatted("{} = {}\n", key, *number) : "";
}

std::string toml_section(std::string_view heading, const std::string& lines) {
    return lines.empty() ? "" : formatted("\n{}\n{}", heading, lines);
}

std::string network_section(const Flags& flags, const std::optional<std::string>& proxy) {
    return toml_section("[network]",
                        toml_line("job_timeout_s", flags.job_timeout_s) + toml_line("proxy", proxy));
}

std::string gpu_sections(const std::vector<GpuEntry>& entries) {
    std::string sections;
    for (const GpuEntry& entry : entries) {
        const GpuSettings& settings = entry.settings;
        sections += toml_section("[[gpu]]", toml_line("match", entry.match) +
                                                toml_line("stop_temp_c", settings.stop_temp_c) +
                                                toml_line("resume_temp_c", settings.resume_temp_c) +
                                                toml_line("power_limit_w", settings.controls.power_limit_w));
    }
    return sections;
}

std::string api_section(const Flags& flags) {
    std::string allowed;
    for (const platform::Subnet& subnet : flags.api_allow)
        allowed += formatted("{}\"{}\"", allowed.empty() ? "" : ", ", subnet.text);
    return toml_section("[api]", toml_line("listen", flags.api_listen) +
                                     toml_line("ccminer_listen", flags.ccminer_listen) +
                                     (allowed.empty() ? "" : formatted("allow = [{}]\n", allowed)));
}

}  // namespace adit::config
