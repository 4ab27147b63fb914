#include "rig/work/resource_cache.hpp"

#include <system_error>

#include "platform/format.hpp"
#include "pow/dag/input.hpp"

namespace adit::rig {
namespace {

/// The largest light cache takes a slow processor about a minute.
constexpr Duration longest_making = std::chrono::minutes(5);
constexpr size_t supplies_held = 3;

void hold_supply(std::deque<std::shared_ptr<Resource>>& held, const std::shared_ptr<Resource>& supply) {
    std::erase(held, supply);
    held.push_back(supply);
    if (held.size() > supplies_held) held.pop_front();
}

}  // namespace

std::shared_ptr<Resource> ResourceBuilder::get(const std::vector<std::string>& arguments, bool urgent) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    std::erase_if(waiting_, [](const auto& supply) { return supply.expired(); });
    std::shared_ptr<Resource> supply = known_[arguments].lock();
    if (supply && !supply->failure) return supply;

    known_[arguments] = supply = std::make_shared<Resource>(Resource{arguments, {}, {}});
    waiting_.insert(urgent ? waiting_.begin() : waiting_.end(), supply);
    if (!making_) next_timer_.start({});
    return supply;
}

void ResourceBuilder::make_next() {
    child_.reset();
    for (; !making_ && !waiting_.empty(); waiting_.pop_front()) making_ = waiting_.front().lock();
    if (!making_) return;

    std::vector<std::string> arguments = making_->arguments;
    arguments.push_back(making_->file.path());
    const auto on_line = [this](std::string_view line) {
        try {
            making_->failure = std::get<worker::Failure>(worker::decode_report(line));
        } catch (const std::exception&) {
            child_->kill();
        }
    };
    try {
        child_.emplace(loop_, std::move(arguments), "",
                       platform::Child::Events{.on_line = on_line,
                                               .on_exit = [this](const std::string& how) { ended(how); }});
        hang_timer_.start(longest_making);
    } catch (const std::system_error& error) {
        ended(formatted("did not start ({})", error.what()));
    }
}

void ResourceBuilder::ended(const std::string& how) {
    if (!making_->failure && !making_->file.is_sealed())
        making_->failure = {formatted("the maker of its {} {}", kind_, how), false};
    making_.reset();
    hang_timer_.stop();
    next_timer_.start({});
}

void CardResources::equip(Task& task) {
    const algo::Algorithm& algorithm = algo::find_algorithm(task.work.algorithm);
    if (algorithm.dag == nullptr) return;
    const pow::dag::Rule& rule = *algorithm.dag;
    const uint32_t height = pow::dag::Input::unpacked(task.work.header).height;

    // Supplies are named by the first height that they serve.
    const auto provide = [&](ResourceBuilder& maker, Held& held, uint32_t first, uint32_t next,
                             int architecture) {
        const auto arguments = [&](uint32_t at) -> std::vector<std::string> {
            return {"supply",
                    "-a",
                    task.work.algorithm,
                    "--height",
                    std::to_string(at),
                    "--architecture",
                    std::to_string(architecture)};
        };
        hold_supply(held, task.supplies.emplace_back(maker.get(arguments(first), true)));
        if (task.job && next <= rule.last_height()) hold_supply(held, maker.get(arguments(next), false));
        return task.supplies.back()->file.path();
    };
    task.work.light_cache =
        provide(makers_.light_caches, light_caches_, rule.epoch_at(height).seed_steps * rule.epoch_length,
                rule.next_epoch_start(height), 0);
    if (!rule.has_programs() || architecture_ == 0) return;
    const uint32_t first = height - height % rule.period;
    task.work.program = provide(makers_.programs, programs_, first, first + rule.period, architecture_);
}

}  // namespace adit::rig
