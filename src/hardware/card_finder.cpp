#include "hardware/card_finder.hpp"

#include <algorithm>

#include "hardware/messages.hpp"
#include "platform/format.hpp"

namespace adit::hardware {
namespace {

/// A driver that nobody had open takes a second or two for each card.
constexpr Duration opening_limit = std::chrono::seconds(30);
constexpr Duration wait_for_slower_cards = std::chrono::seconds(2);

}  // namespace

CardFinder::CardFinder(platform::Loop& loop, std::shared_ptr<Driver> driver, Events events)
    : loop_(loop), driver_(std::move(driver)), events_(std::move(events)), thread_(loop) {}

void CardFinder::poll() {
    if (!keep_open_ || thread_.busy() || Clock::now() < count_at_) return;
    is_open_ = true;
    count_at_ = Clock::now() + backoff_.next();
    thread_.start([this, driver = driver_] { return [this, count = count_cards(*driver)] { take(count); }; });
}

CardFinder::Count CardFinder::count_cards(Driver& driver) {
    try {
        return {.cards = std::min(driver.count_cards(), max_cards)};
    } catch (const DriverAbsent& error) {
        return {.failure = error.what(), .is_absent = true};
    } catch (const std::runtime_error& error) {
        return {.failure = error.what()};
    }
}

void CardFinder::take(const Count& count) {
    last_count_ = count;
    has_counted_ = true;
    const bool some_unknown = count.cards > found_.size();
    std::erase_if(probes_, [&](const auto& each) { return !some_unknown && !each.second.thread.busy(); });
    for (size_t index = 0; keep_open_ && some_unknown && index < count.cards; ++index) probe(index);
    after_call();
}

void CardFinder::probe(size_t index) {
    Probe& probe = probes_.try_emplace(index, loop_).first->second;
    if (probe.thread.busy()) return;
    probe.thread.start([this, driver = driver_, index]() -> std::function<void()> {
        try {
            return [this, index, description = driver->describe(index)] {
                probes_.erase(index);
                if (found_.insert(description.pci).second) events_.on_card(description);
                after_call();
            };
        } catch (const std::runtime_error& error) {
            return [this, index, failure = std::string(error.what())] {
                probes_.at(index).failure = failure;
                after_call();
            };
        }
    });
}

bool CardFinder::is_probing(Duration at_most) const {
    return std::ranges::any_of(probes_, [at_most](const auto& each) {
        return each.second.thread.busy() && each.second.thread.busy_for() < at_most;
    });
}

bool CardFinder::is_starting() const {
    return !has_whole_list_ && is_probing(wait_for_slower_cards);
}

void CardFinder::keep_open(bool open) {
    keep_open_ = open;
    count_at_ = {};
    close_if_due();
}

bool CardFinder::is_closed() const {
    return !is_open_ && !thread_.busy() && !is_probing(Duration::max());
}

void CardFinder::close_if_due() {
    if (keep_open_ || !is_open_ || thread_.busy()) return;
    is_open_ = false;
    thread_.start([this, driver = driver_] {
        driver->close();
        return [this] { after_call(); };
    });
}

void CardFinder::after_call() {
    if (!is_probing(Duration::max())) has_whole_list_ = has_cards();
    close_if_due();
    events_.on_call_ended();
}

std::vector<std::string> CardFinder::problems(bool with_absence) const {
    const std::string_view name = driver_->name();
    std::vector<std::string> problems;
    if (!last_count_.failure.empty() && (with_absence || has_cards() || !last_count_.is_absent))
        problems.push_back(formatted("no {}, and so no readings or controls: {}", name, last_count_.failure));
    if (thread_.busy_for() > opening_limit)
        problems.push_back(formatted("{} hangs while it lists the cards", name));
    for (const auto& [index, probe] : probes_) {
        if (probe.thread.busy_for() > opening_limit)
            problems.push_back(formatted("{} hangs while it opens its card {}", name, index));
        if (!probe.failure.empty())
            problems.push_back(formatted("{} cannot open its card {}: {}", name, index, probe.failure));
    }
    return problems;
}

}  // namespace adit::hardware
