// Light caches and KawPow's programs. Each is made once for the rig, by a child of the supervisor, and lasts
// as long as a card or a task holds it.
#pragma once

#include <deque>
#include <map>

#include "platform/child.hpp"
#include "platform/sealed_file.hpp"
#include "rig/work/work_source.hpp"

namespace adit::rig {

struct Resource {
    std::vector<std::string> arguments;  ///< Of the command that makes it, but for the path.
    platform::SealedFile file;
    std::optional<worker::Failure> failure;
};

/// Makes supplies of one kind, one at a time.
class ResourceBuilder {
public:
    ResourceBuilder(platform::Loop& loop, std::string kind) : loop_(loop), kind_(std::move(kind)) {}

    /// It may still be unmade. One that is `urgent` goes before those that are made ahead of time.
    std::shared_ptr<Resource> get(const std::vector<std::string>& arguments, bool urgent);

private:
    void make_next();
    void ended(const std::string& how);

    platform::Loop& loop_;
    std::string kind_;
    std::map<std::vector<std::string>, std::weak_ptr<Resource>> known_;
    std::deque<std::weak_ptr<Resource>> waiting_;
    std::shared_ptr<Resource> making_;
    std::optional<platform::Child> child_;
    platform::Timer next_timer_{loop_, [this] { make_next(); }};
    platform::Timer hang_timer_{loop_, [this] { child_->kill(); }};
};

struct ResourceBuilders {
    explicit ResourceBuilders(platform::Loop& loop)
        : light_caches(loop, "light cache"), programs(loop, "program") {}

    ResourceBuilder light_caches;
    ResourceBuilder programs;
};

/// What one card holds: of each kind the present one, the next, and the one before.
class CardResources {
public:
    /// `architecture` is 0 for a device that runs no programs.
    CardResources(ResourceBuilders& makers, int architecture)
        : makers_(makers), architecture_(architecture) {}

    /// Gives the task what its work needs.
    void equip(Task& task);

private:
    using Held = std::deque<std::shared_ptr<Resource>>;

    ResourceBuilders& makers_;
    int architecture_;
    Held light_caches_;
    Held programs_;
};

}  // namespace adit::rig
