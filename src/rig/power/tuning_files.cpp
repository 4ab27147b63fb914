#include "rig/power/tuning_files.hpp"

#include "config/format1.hpp"
#include "tune/messages.hpp"

namespace adit::rig {
namespace {

tune::Plan first_part_of(tune::Plan plan) {
    std::erase_if(plan.algorithms, config::is_later_algorithm);
    return plan;
}

/// With the searches and hazards of the later algorithms, or else of the others.
tune::Record part_of(tune::Record record, bool later) {
    const auto goes = [&](std::string_view name) { return config::is_later_algorithm(name) != later; };
    std::erase_if(record.searches, [&](const tune::Search& search) { return goes(search.algorithm); });
    std::erase_if(record.hazards,
                  [&](const auto& entry) { return goes(tune::algorithm_of_key(entry.first)); });
    if (!later) record.plan = first_part_of(record.plan);
    return record;
}

void join(tune::Record& record, tune::Record later) {
    // If the plans differ, 0.1.0 has begun another since, and only what went wrong is kept.
    if (first_part_of(later.plan) != record.plan) later.start(record.plan, {});
    record.plan = later.plan;
    record.hazards.merge(later.hazards);
    for (tune::Search& search : later.searches) {
        if (search.pending) record.boot = later.boot;
        record.searches.push_back(std::move(search));
    }
}

}  // namespace

TuningFiles::TuningFiles(const platform::StateFolder& state)
    : first_(state, "tuning"), later_(state, "tuning-later") {}

std::string TuningFiles::load(tune::Record& record) const {
    const std::string first =
        first_.load([&](const std::string& text) { record = tune::decode_record(text); });
    const std::string later =
        later_.load([&](const std::string& text) { join(record, tune::decode_record(text)); });
    return first.empty() ? later : first;
}

void TuningFiles::save(const tune::Record& record, platform::StateFile::Saved on_saved) {
    const auto outcomes = std::make_shared<std::vector<std::optional<std::string>>>();
    const auto on_each = [outcomes,
                          on_both = std::move(on_saved)](const std::optional<std::string>& failure) {
        outcomes->push_back(failure);
        if (outcomes->size() == 2) on_both(failure ? failure : outcomes->front());
    };
    const tune::Record later = part_of(record, true);
    const bool is_needed = !later.searches.empty() || !later.hazards.empty();
    first_.save(tune::encode(part_of(record, false)), on_each);
    later_.save(is_needed ? std::optional(tune::encode(later)) : std::nullopt, on_each);
}

}  // namespace adit::rig
