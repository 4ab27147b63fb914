#include "worker/messages.hpp"

#include <nlohmann/json.hpp>

using Json = nlohmann::json;

template <>
struct nlohmann::adl_serializer<adit::Instant> {
    static void to_json(Json& json, adit::Instant instant) { json = instant.time_since_epoch().count(); }
    static void from_json(const Json& json, adit::Instant& instant) {
        instant = adit::Instant(adit::Duration(json.get<int64_t>()));
    }
};

template <>
struct nlohmann::adl_serializer<adit::pow::Target> {
    static void to_json(Json& json, const adit::pow::Target& target) { json = target.bytes(); }
    static void from_json(const Json& json, adit::pow::Target& target) {
        target = adit::pow::Target(json.get<adit::pow::Hash256>());
    }
};

namespace adit::backend {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, backend, name, vendor, runtime, pci, uuid, target,
                                   architecture, memory_mib, only_if_named, only_if_backend_named, problem)

}  // namespace adit::backend

namespace adit::worker {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResourceFile, id, label, path)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, id, algorithm, input, target, first_nonce, count, exhaustive,
                                   proofs_per_second, resources, may_build, variant, suspects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DropWork, spares_oldest_batch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildDataset, work_id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Found, work_id, nonce, hash, data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, at, hashes, verified, wrong, batch, nonces, dropped, unchecked,
                                   expected)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Preparing, activity, percent, asks_to_build, variant, is_routine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chosen, kernel, variant, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unfit, kernel, variant, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Done, work_id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, reason, permanent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cards, cards)

namespace {

/// As [place in the variant, members].
template <class Variant>
std::string encode_variant(const Variant& message) {
    Json json = Json::array({message.index()});
    std::visit(
        [&]<class Content>(const Content& content) {
            if constexpr (!std::is_empty_v<Content>) json.push_back(content);
        },
        message);
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <class Variant, size_t index = 0>
Variant read_alternative(const Json& json) {
    if constexpr (index == std::variant_size_v<Variant>) {
        throw std::invalid_argument("a message of an unknown kind");
    } else {
        using Content = std::variant_alternative_t<index, Variant>;
        if (json.at(0) != index) return read_alternative<Variant, index + 1>(json);
        Content content;
        if constexpr (!std::is_empty_v<Content>) json.at(1).get_to(content);
        return content;
    }
}

template <class Variant>
Variant decode_variant(std::string_view line) {
    // The library would cast any other fraction to a whole number, even one that is out of its range.
    const auto check = [before = Json()](int /*depth*/, Json::parse_event_t event,
                                         const Json& parsed) mutable {
        if (parsed.is_number_float() && before != "proofs_per_second" && before != "expected")
            throw std::invalid_argument("a broken message");
        before = event == Json::parse_event_t::key ? parsed : Json();
        return true;
    };
    try {
        return read_alternative<Variant>(Json::parse(line, check));
    } catch (const Json::exception&) {
        throw std::invalid_argument("a broken message");
    }
}

}  // namespace

std::string encode(const Command& command) {
    return encode_variant(command);
}

std::string encode(const Report& report) {
    return encode_variant(report);
}

Command decode_command(std::string_view line) {
    return decode_variant<Command>(line);
}

Report decode_report(std::string_view line) {
    return decode_variant<Report>(line);
}

}  // namespace adit::worker
