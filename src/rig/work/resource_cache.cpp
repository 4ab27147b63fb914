#include "rig/work/resource_cache.hpp"

#include <system_error>

#include "platform/format.hpp"

namespace adit::rig {
namespace {

/// The largest light cache takes a slow processor about a minute.
constexpr Duration longest_build = std::chrono::minutes(5);

}  // namespace

std::shared_ptr<Resource> ResourceBuilder::get(const algo::Algorithm& algorithm, const algo::ResourceKey& key,
                                               bool urgent) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    std::erase_if(waiting_, [](const auto& resource) { return resource.expired(); });
    std::shared_ptr<Resource> resource = known_[key.id].lock();
    if (resource && !resource->failure) return resource;

    known_[key.id] = resource = std::make_shared<Resource>(Resource{algorithm, key, {}, {}});
    waiting_.insert(urgent ? waiting_.begin() : waiting_.end(), resource);
    if (!building_) next_timer_.start({});
    return resource;
}

void ResourceBuilder::build_next() {
    child_.reset();
    for (; !building_ && !waiting_.empty(); waiting_.pop_front()) building_ = waiting_.front().lock();
    if (!building_) return;

    std::vector<std::string> arguments = {"resource", "-a", std::string(building_->algorithm.name),
                                          building_->key.id, building_->file.path()};
    const auto on_line = [this](std::string_view line) {
        try {
            building_->failure = std::get<worker::Failure>(worker::decode_report(line));
        } catch (const std::exception&) {
            child_->kill();
        }
    };
    try {
        child_.emplace(loop_, std::move(arguments), "",
                       platform::Child::Events{.on_line = on_line,
                                               .on_exit = [this](const std::string& how) { ended(how); }});
        hang_timer_.start(longest_build);
    } catch (const std::system_error& error) {
        ended(formatted("did not start ({})", error.what()));
    }
}

void ResourceBuilder::ended(const std::string& how) {
    if (!building_->failure && !building_->file.is_sealed())
        building_->failure = {formatted("the process that builds its {} {}", building_->key.kind, how),
                              false};
    building_.reset();
    hang_timer_.stop();
    next_timer_.start({});
}

void CardResources::equip(Task& task) {
    const algo::Algorithm& algorithm = algo::find(task.work.algorithm);
    for (const auto& [now, next] : algorithm.resources(task.work.input, device_)) {
        ResourceBuilder& builder = builders_.of_kind(now.kind);
        const std::shared_ptr<Resource>& resource =
            task.resources.emplace_back(builder.get(algorithm, now, true));
        task.work.resources.push_back({now.id, now.label, resource->file.path()});

        Held& held = by_kind_[now.kind];
        if (held.last.resource != resource) std::swap(held.last, held.before);
        if (held.last.resource != resource) held.last = {resource};
        // Only once for each, or two coins in turn would keep pushing out each other's.
        if (task.job && next && !std::exchange(held.last.has_built_ahead, true))
            held.ahead = builder.get(algorithm, *next, false);
    }
}

}  // namespace adit::rig
