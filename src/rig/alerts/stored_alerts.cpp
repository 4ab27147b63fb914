#include "rig/alerts/stored_alerts.hpp"

#include <cmath>

#include "platform/json.hpp"

namespace adit::rig::alerts {
namespace {

/// Keeps sums of times from overflowing.
constexpr double longest_stored_s = 1e9;

/// Times are stored as seconds after the saving, whose instant is `origin`.
struct Writer {
    Instant origin;

    template <class Value>
    void operator()(nlohmann::json& field, const Value& value) const {
        field = value;
    }
    void operator()(nlohmann::json& field, Duration value) const {
        field = std::round(10 * to_seconds(value)) / 10;
    }
    void operator()(nlohmann::json& field, Instant value) const { (*this)(field, value - origin); }
    void operator()(nlohmann::json& field, const std::optional<Instant>& value) const {
        if (value) (*this)(field, *value);
    }

    template <class List, class Visit>
    void list(nlohmann::json& field, const List& items, Visit visit) const {
        field = nlohmann::json::array();
        for (const auto& item : items) visit(field.emplace_back(), item);
    }
};

struct Reader {
    Instant origin;

    template <class Value>
    void operator()(const nlohmann::json& field, Value& value) const {
        value = field.get<Value>();
    }
    void operator()(const nlohmann::json& field, Duration& value) const {
        value = from_seconds(std::clamp(field.get<double>(), -longest_stored_s, longest_stored_s));
    }
    void operator()(const nlohmann::json& field, Instant& value) const {
        Duration offset{};
        (*this)(field, offset);
        value = origin + offset;
    }
    void operator()(const nlohmann::json& field, std::optional<Instant>& value) const {
        if (!field.is_null()) (*this)(field, value.emplace());
    }

    template <class List, class Visit>
    void list(nlohmann::json& field, List& items, Visit visit) const {
        for (nlohmann::json& item : field.get_ref<nlohmann::json::array_t&>())
            visit(item, items.emplace_back());
    }
};

/// Names each field once, for a `Writer` and for a `Reader`.
template <class Stored, class Copy>
void copy_fields(nlohmann::json& file, Stored& stored, const Copy& copy) {
    copy(file["serial"], stored.board.serial);
    copy(file["dropped"], stored.board.dropped);
    copy.list(file["troubles"], stored.board.troubles, [&](nlohmann::json& fields, auto& trouble) {
        copy(fields["kind"], trouble.matter.kind);
        copy(fields["subject"], trouble.matter.subject);
        copy(fields["card"], trouble.matter.card);
        copy(fields["pci"], trouble.matter.pci);
        copy(fields["cure"], trouble.cure);
        copy(fields["count"], trouble.count);
        copy(fields["began_s"], trouble.began_at);
        copy(fields["raised_s"], trouble.raised_at);
        copy(fields["cleared_s"], trouble.cleared_at);
        copy(fields["settle_s"], trouble.settle);
        copy(fields["relapses"], trouble.relapses);
        copy(fields["gone"], trouble.is_gone);
        copy(fields["over_serial"], trouble.over_serial);
        copy(fields["over_s"], trouble.over_at);
        copy.list(fields["details"], trouble.details, [&](nlohmann::json& inner, auto& detail) {
            copy(inner["topic"], detail.topic);
            copy(inner["text"], detail.text);
            copy(inner["severe"], detail.is_severe);
            copy(inner["serial"], detail.serial);
            copy(inner["at_s"], detail.at);
        });
    });
    copy.list(file["targets"], stored.targets, [&](nlohmann::json& fields, auto& target) {
        copy(fields["id"], target.id);
        copy(fields["name"], target.name);
        copy(fields["joined"], target.bookmark.joined);
        copy(fields["told"], target.bookmark.told);
        copy(fields["sent_s"], target.debt.sent_at);
        copy(fields["paid_s"], target.debt.paid_at);
        copy(fields["barred_s"], target.debt.barred_until);
    });
}

bool is_whole(const Trouble& trouble) {
    return !trouble.details.empty() && (!trouble.is_over() || trouble.cleared_at) &&
           trouble.settle <= TroubleBoard::memory;
}

}  // namespace

std::string to_text(const StoredAlerts& stored, Moment now) {
    nlohmann::json file{{"saved_at", now.unix_time}};
    copy_fields(file, stored, Writer{now.instant});
    return platform::json_line(file) + '\n';
}

StoredAlerts parse_stored_alerts(std::string_view text, Moment now) {
    nlohmann::json file = nlohmann::json::parse(text);
    // By a clock that has gone back, no time has passed.
    const double absence_s = std::clamp(
        static_cast<double>(now.unix_time) - file.at("saved_at").get<double>(), 0.0, longest_stored_s);
    StoredAlerts stored;
    copy_fields(file, stored, Reader{now.instant - from_seconds(absence_s)});
    if (!std::ranges::all_of(stored.board.troubles, is_whole))
        throw std::runtime_error("a trouble in it is not whole");
    return stored;
}

}  // namespace adit::rig::alerts
