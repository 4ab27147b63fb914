#include "pool/dialect_chooser.hpp"

#include "platform/format.hpp"

namespace adit::pool {
namespace {

std::string memory_key(const Settings& settings) {
    return formatted("{} {}", settings.endpoint.authority(), settings.algorithm->name);
}

}  // namespace

PoolFacts DialectMemory::recall(const Settings& settings) const {
    const auto known = pools.find(memory_key(settings));
    return known != pools.end() ? known->second : PoolFacts{};
}

void DialectMemory::remember(const Settings& settings, const PoolFacts& facts) {
    if (recall(settings) == facts) return;
    if (pools.size() >= max_pools && !pools.contains(memory_key(settings))) pools.erase(pools.begin());
    pools[memory_key(settings)] = facts;
    on_change();
}

const DialectEntry& DialectChooser::start_round(Instant now) {
    tried_.clear();
    tries_all_ =
        silent_rounds_ >= max_silent_rounds || now - failing_since_.value_or(now) >= max_time_without_job;
    if (tries_all_) {
        silent_rounds_ = 0;
        failing_since_.reset();
    }
    if (const DialectEntry* first = next()) return *first;
    // It has refused them all.
    tries_all_ = true;
    return *next();
}

const DialectEntry* DialectChooser::failed(Response response, Instant now) {
    if (!failing_since_) failing_since_ = now;
    if (response != Response::none) {
        silent_rounds_ = 0;
    } else if (tried_.size() == 1) {
        ++silent_rounds_;
    }
    if (response == Response::unknown_method && settings_.reads_key("dialect")) {
        PoolFacts facts = memory_.recall(settings_);
        facts.unknown.emplace(tried_.back()->name);
        if (facts.unknown.contains(facts.dialect)) facts.dialect.clear();
        memory_.remember(settings_, facts);
    }
    return next();
}

void DialectChooser::got_job() {
    silent_rounds_ = 0;
    failing_since_.reset();
    if (!settings_.reads_key("dialect")) return;
    PoolFacts facts = memory_.recall(settings_);
    facts.dialect = tried_.back()->name;
    facts.unknown.erase(facts.dialect);
    memory_.remember(settings_, facts);
}

const DialectEntry* DialectChooser::next() {
    const std::span<const DialectEntry> all = settings_.algorithm->dialects();
    const PoolFacts facts = memory_.recall(settings_);
    const auto named = std::ranges::find(all, settings_.dialect, &DialectEntry::name);
    const auto known = std::ranges::find(all, facts.dialect, &DialectEntry::name);

    std::vector<const DialectEntry*> candidates;
    if (named != all.end() || known != all.end())
        candidates.push_back(named != all.end() ? &*named : &*known);
    if (named == all.end() && (tries_all_ || known == all.end())) {
        for (const DialectEntry& entry : all) {
            if (tries_all_ || !facts.unknown.contains(std::string(entry.name))) candidates.push_back(&entry);
        }
    }
    for (const DialectEntry* candidate : candidates) {
        if (std::ranges::count(tried_, candidate) == 0) return tried_.emplace_back(candidate);
    }
    return nullptr;
}

}  // namespace adit::pool
