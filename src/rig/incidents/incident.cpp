#include "rig/incidents/incident.hpp"

#include "platform/json.hpp"

namespace adit::rig {
namespace {

using nlohmann::json;

constexpr const char* damaged_record = "the record of incidents is damaged, or from another version of adit";

json identity_of(const Incident& incident) {
    return {{"time", incident.time}, {"kind", incident.kind}, {"subject", incident.subject}};
}

json first_fields(const Incident& incident) {
    json fields = identity_of(incident);
    fields.update({{"text", incident.text}, {"count", incident.count}});
    return fields;
}

json later_fields(const Incident& incident) {
    return {{"last_time", incident.last_time},
            {"ongoing", incident.ongoing},
            {"end_time", incident.end_time},
            {"duration_s", incident.duration_s}};
}

json all_fields(const Incident& incident) {
    json fields = first_fields(incident);
    fields.update(later_fields(incident));
    return fields;
}

void read_later_fields(const json& fields, Incident& incident) {
    incident.last_time = fields.value("last_time", incident.time);
    incident.ongoing = fields.value("ongoing", false);
    incident.end_time = fields.value("end_time", std::optional<int64_t>());
    incident.duration_s = fields.value("duration_s", std::optional<double>());
    incident.topic = fields.value("topic", "");
}

std::string list_line(const std::vector<Incident>& incidents, json (*fields_of)(const Incident&)) {
    json list = json::array();
    for (const Incident& incident : incidents) list.push_back(fields_of(incident));
    return platform::json_line(list);
}

}  // namespace

std::string incidents_json(const std::vector<Incident>& incidents) {
    return list_line(incidents, all_fields);
}

std::vector<Incident> parse_incidents(std::string_view text) {
    std::vector<Incident> incidents;
    try {
        for (const json& fields : json::parse(text).get<json::array_t>()) {
            read_later_fields(fields, incidents.emplace_back(Incident{fields.at("time"), fields.at("kind"),
                                                                      fields.at("subject"), fields.at("text"),
                                                                      fields.at("count")}));
        }
    } catch (const json::exception&) {
        throw std::runtime_error(damaged_record);
    }
    return incidents;
}

std::string alert_json(const Incident& incident, const std::string& rig_name) {
    json fields = all_fields(incident);
    fields["rig"] = rig_name;
    return platform::json_line(fields);
}

std::string stored_incidents(const std::vector<Incident>& incidents) {
    return list_line(incidents, first_fields) + '\n';
}

std::string stored_details(const std::vector<Incident>& incidents) {
    const auto details = [](const Incident& incident) {
        json fields = later_fields(incident);
        fields.update({{"of", identity_of(incident)}, {"topic", incident.topic}});
        return fields;
    };
    return list_line(incidents, details) + '\n';
}

/// Both lists are in one order, which tells apart incidents of the same second.
void add_details(std::vector<Incident>& incidents, std::string_view text) {
    try {
        auto next = incidents.begin();
        for (const json& fields : json::parse(text).get<json::array_t>()) {
            const auto own = std::ranges::find(next, incidents.end(), fields.at("of"), identity_of);
            if (own == incidents.end()) continue;
            read_later_fields(fields, *own);
            next = own + 1;
        }
    } catch (const json::exception&) {
        throw std::runtime_error(damaged_record);
    }
}

}  // namespace adit::rig
