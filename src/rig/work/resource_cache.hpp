// Resources, such as light caches and compiled programs. Each is built once for the rig, by a child of the
// supervisor, and lasts as long as a card or a task holds it.
#pragma once

#include <deque>
#include <map>

#include "platform/child.hpp"
#include "platform/sealed_file.hpp"
#include "rig/work/work_source.hpp"

namespace adit::rig {

struct Resource {
    const algo::Algorithm& algorithm;  ///< The first that asked for it.
    algo::ResourceKey key;
    platform::SealedFile file;
    std::optional<worker::Failure> failure;
};

/// Builds resources of one kind, one at a time.
class ResourceBuilder {
public:
    explicit ResourceBuilder(platform::Loop& loop) : loop_(loop) {}

    /// It may not be built yet. One that is `urgent` goes before those that are built ahead of time.
    std::shared_ptr<Resource> get(const algo::Algorithm& algorithm, const algo::ResourceKey& key,
                                  bool urgent);

private:
    void build_next();
    void ended(const std::string& how);

    platform::Loop& loop_;
    std::map<std::string, std::weak_ptr<Resource>> known_;  ///< By id.
    std::deque<std::weak_ptr<Resource>> waiting_;
    std::shared_ptr<Resource> building_;
    std::optional<platform::Child> child_;
    platform::Timer next_timer_{loop_, [this] { build_next(); }};
    platform::Timer hang_timer_{loop_, [this] { child_->kill(); }};
};

/// One for each kind.
class ResourceBuilders {
public:
    explicit ResourceBuilders(platform::Loop& loop) : loop_(loop) {}

    ResourceBuilder& of_kind(const std::string& kind) {
        return by_kind_.try_emplace(kind, loop_).first->second;
    }

private:
    platform::Loop& loop_;
    std::map<std::string, ResourceBuilder> by_kind_;
};

/// What one card holds of each kind: the last two that it used, so that a pool can flip between two coins or
/// step back a block, and the one that is built ahead.
class CardResources {
public:
    CardResources(ResourceBuilders& builders, backend::DeviceInfo device)
        : builders_(builders), device_(std::move(device)) {}

    /// Gives the task what its work needs.
    void equip(Task& task);

private:
    struct Use {
        std::shared_ptr<Resource> resource;
        bool has_built_ahead = false;
    };
    struct Held {
        Use last;
        Use before;
        std::shared_ptr<Resource> ahead;
    };

    ResourceBuilders& builders_;
    backend::DeviceInfo device_;
    std::map<std::string, Held> by_kind_;
};

}  // namespace adit::rig
