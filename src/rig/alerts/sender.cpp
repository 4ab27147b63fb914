#include "rig/alerts/sender.hpp"

#include <ctime>
#include <random>
#include <utility>

#include "platform/log.hpp"

namespace adit::rig::alerts {
namespace {

constexpr Duration sender_period = std::chrono::milliseconds(500);
constexpr Duration finishing_period = std::chrono::milliseconds(10);
constexpr Duration least_store_gap = std::chrono::seconds(1);
constexpr double longest_stagger_s = 2;

Duration random_stagger() {
    std::random_device device;
    return from_seconds(std::uniform_real_distribution<double>(0, longest_stagger_s)(device));
}

Moment this_moment() {
    return {Clock::now(), std::time(nullptr)};
}

}  // namespace

Sender::Sender(const platform::StateFolder& state)
    : loop_(state.loop),
      policy_(random_stagger()),
      file_(state, "alerts"),
      timer_(loop_, [this] { tick(); }) {
    timer_.start({}, sender_period);
}

void Sender::configure(const config::Config& config) {
    if (std::exchange(proxy_, config.proxy()) != proxy_) end_calls();
    policy_.configure(config.rig_name, config.alerts.targets, Clock::now());
    std::erase_if(calls_, [this](const auto& entry) { return !policy_.has(entry.first); });
}

void Sender::load() {
    file_.load([this](const std::string& text) {
        policy_.restore(parse_stored_alerts(text, this_moment()), Clock::now());
        has_file_ = true;
    });
    saved_revision_ = policy_.revision();
}

void Sender::raise(const Problem& problem, Duration so_far, std::optional<uint64_t> condition) {
    if (is_finished_) return;
    arrivals_.push_back({problem, so_far, condition});
    timer_.start({}, sender_period);
}

void Sender::release(uint64_t condition) {
    if (!is_finished_) arrivals_.push_back({.condition = condition});
}

void Sender::post_to_webhooks(const std::string& json) {
    if (!is_finished_) policy_.queue_for_webhooks(json);
}

void Sender::backdate_crash(double age_s) {
    policy_.board().backdate("crash", Clock::now() - from_seconds(std::clamp(age_s, 0.0, 1e9)));
}

void Sender::withdraw(const std::string& kind) {
    policy_.board().withdraw(kind);
}

void Sender::hurry() {
    policy_.hurry(Clock::now());
}

void Sender::tick() {
    const bool looks = snapshot_ && (!arrivals_.empty() || policy_.watches());
    if (looks) rig_ = snapshot_();
    take_arrivals();
    if (looks) policy_.observe(rig_, Clock::now());
    start_calls(loop_);
    if (policy_.revision() != saved_revision_ && Clock::now() >= saved_at_ + least_store_gap) save();
}

void Sender::take_arrivals() {
    for (const Arrival& arrival : std::exchange(arrivals_, {})) {
        if (!arrival.problem) {
            policy_.board().release(*arrival.condition);
        } else if (auto alarm = alarm_for(*arrival.problem, arrival.condition.has_value(), rig_)) {
            alarm->so_far = arrival.so_far;
            alarm->condition = arrival.condition;
            policy_.board().raise(*alarm, Clock::now());
        }
    }
}

void Sender::start_calls(platform::Loop& loop) {
    for (const Policy::Post& post : policy_.take_due(Clock::now())) {
        const auto on_reply = [this, post, &loop](const platform::HttpCall::Reply& reply) {
            answered(post, outcome_of(post.target, reply));
            start_calls(loop);
        };
        try {
            calls_.try_emplace(post.id, loop, request_for(post.target, post.text),
                               platform::Route{.proxy = proxy_}, on_reply);
        } catch (const std::runtime_error& error) {
            // As when descriptors have run out, which is no reason to stop mining.
            answered(post, {.kind = Outcome::Kind::failed, .why = error.what()});
        }
    }
}

void Sender::answered(const Policy::Post& post, const Outcome& outcome) {
    calls_.erase(post.id);
    if (const auto line = policy_.answered(post.id, outcome, Clock::now())) log::warning("{}", *line);
}

/// One that has gone out counts as delivered, since to send it again would most likely double it.
void Sender::end_calls() {
    for (const auto& [id, call] : calls_) {
        if (call.was_sent()) {
            policy_.answered(id, {}, Clock::now());
        } else {
            policy_.abandoned(id);
        }
    }
    calls_.clear();
}

void Sender::finish(Duration longest_wait) {
    if (std::exchange(is_finished_, true)) return;
    const Instant deadline = Clock::now() + longest_wait;
    timer_.stop();
    take_arrivals();
    end_calls();
    const auto store = [this] {
        if (policy_.revision() != saved_revision_ || policy_.board().edits() != saved_edits_) save();
        file_.flush();
    };
    store();

    // The miner's own loop would go on mining.
    platform::Loop loop;
    hurry();
    platform::Timer timer(loop, [&] {
        if (Clock::now() >= deadline || !policy_.is_sending(deadline)) return loop.stop();
        start_calls(loop);
    });
    timer.start({}, finishing_period);
    loop.run();
    end_calls();
    store();
}

/// Without a chat service nobody is told, so nothing is written.
void Sender::save() {
    saved_revision_ = policy_.revision();
    saved_edits_ = policy_.board().edits();
    saved_at_ = Clock::now();
    if (policy_.has_chat()) {
        file_.save(to_text(policy_.stored(), this_moment()));
    } else if (has_file_) {
        file_.save(std::nullopt);
    }
    has_file_ = policy_.has_chat();
}

}  // namespace adit::rig::alerts
