#include "config/ccminer_file.hpp"

#include <nlohmann/json.hpp>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

using CcminerJson = nlohmann::ordered_json;

constexpr int max_json_depth = 8;

CcminerJson parse_json(const std::string& text, const std::string& path) {
    const auto limit_depth = [&](int depth, CcminerJson::parse_event_t /*event*/, CcminerJson& /*value*/) {
        if (depth > max_json_depth)
            throw Error(formatted("{}: is nested more than {} deep", path, max_json_depth));
        return true;
    };
    try {
        return CcminerJson::parse(text, limit_depth, true, true);
    } catch (const CcminerJson::parse_error& error) {
        const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
        std::string problem = error.what();
        // Newer parsers word an empty file in another way.
        const size_t dash = problem.find(" - ");
        problem = dash == std::string::npos ? "unexpected end of input" : problem.substr(dash + 3);
        // What the parser quotes may be part of a password.
        problem = problem.substr(0, problem.find("; last read"));
        if (problem.find("UTF-8") != std::string::npos || text.find('\0') != std::string::npos)
            problem = "this is not UTF-8 text; save the file as UTF-8";
        throw Error(formatted("{}:{}: not JSON: {}", path, 1 + std::ranges::count(before, '\n'), problem));
    } catch (const CcminerJson::out_of_range&) {
        throw Error(path + ": holds a number that is too large");
    }
}

std::string key_of(const std::string& name) {
    return platform::lower_case(platform::trimmed(name));
}

std::string option_text(const CcminerJson& value, const std::string& place) {
    if (value.is_string()) return value.get<std::string>();
    if (value.is_primitive()) return value.dump();
    if (!value.is_array() || !std::ranges::all_of(value, &CcminerJson::is_number))
        throw Error(place + ": must be text, a number, true or false");
    const std::string list = value.dump();
    return list.substr(1, list.size() - 2);
}

void add_setting(std::vector<CcminerSetting>& settings, const std::string& prefix, const std::string& name,
                 const CcminerJson& value) {
    const std::string key = key_of(name);
    if (key.starts_with('_') || value.is_null()) return;
    const std::string place = prefix + platform::printable(name, 60);
    if (std::ranges::count(settings, key, &CcminerSetting::key) > 0)
        throw Error(place + ": is also there in another spelling");
    settings.push_back({place, key, option_text(value, place)});
}

}  // namespace

bool CcminerSetting::is_on() const {
    const std::string word = key_of(value);
    if (word != "true" && word != "1" && word != "false" && word != "0")
        throw Error(place + ": must be true or false");
    return word == "true" || word == "1";
}

CcminerFile parse_ccminer_file(std::string_view text, const std::string& path) {
    check_size(text, path);
    const CcminerJson json = parse_json(platform::with_plain_spaces(text), path);
    if (!json.is_object()) throw Error(path + ":1: must be one JSON object, in { and }");
    CcminerFile file;
    for (const auto& [name, value] : json.items()) {
        if (key_of(name) != "pools") {
            add_setting(file.settings, path + ": ", name, value);
            continue;
        }
        if (!value.is_array() || !std::ranges::all_of(value, &CcminerJson::is_object))
            throw Error(path + ": pools: must be a list of objects, as in [{\"url\": ...}]");
        for (const CcminerJson& pool : value) {
            const std::string prefix = formatted("{}: pools[{}].", path, file.pools.size());
            std::vector<CcminerSetting>& settings = file.pools.emplace_back();
            for (const auto& [key, entry] : pool.items()) add_setting(settings, prefix, key, entry);
            if (std::ranges::count(settings, "url", &CcminerSetting::key) == 0)
                throw Error(prefix + "url: is missing");
        }
    }
    return file;
}

}  // namespace adit::config
