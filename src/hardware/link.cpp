#include "hardware/link.hpp"

#include <algorithm>
#include <system_error>

#include "platform/format.hpp"
#include "platform/listener.hpp"
#include "platform/text.hpp"

namespace adit::hardware {
namespace {

constexpr int stale_after_s = 3;
constexpr int give_up_after_s = 8;
constexpr Duration longest_retry = std::chrono::seconds(4);
/// After this many, the helper's next fault is reported even if it is a repeat.
constexpr size_t surveys_of_a_stable_helper = 10;
/// One that cannot be killed gets one successor, so that a reboot can still be asked for.
constexpr size_t max_helper_processes = 2;

}  // namespace

Link::Link(platform::Loop& loop, Options options, Events events)
    : loop_(loop),
      options_(std::move(options)),
      events_(std::move(events)),
      retry_timer_(loop, [this] { connect(); }),
      second_timer_(loop, [this] { count_second(); }) {
    retry_timer_.start({});
    second_timer_.start(std::chrono::seconds(1), std::chrono::seconds(1));
}

Link::~Link() {
    if (child_ != nullptr) child_->ask_to_end(undo_limit + std::chrono::milliseconds(200));
}

void Link::set_controls(const std::string& pci, const Controls& controls) {
    if (std::exchange(controls_[pci], controls) == controls) return;
    if (greeted_) channel()->send(encode(SetControls{pci, controls}));
}

std::vector<Trouble> Link::troubles() const {
    return absence_.empty() ? helper_troubles_ : std::vector<Trouble>{{"", absence_}};
}

void Link::reset(const std::string& pci, Outcome outcome) {
    resets_.push_back({Reset{pci}, std::move(outcome)});
    send_first(resets_);
}

void Link::reboot(Outcome outcome) {
    reboots_.push_back({Reboot{}, std::move(outcome)});
    send_first(reboots_);
}

void Link::connect() {
    silent_s_ = 0;
    surveys_ = 0;
    try {
        if (options_.socket.empty()) return start_child();
        service_.emplace(
            loop_, platform::connect_to_path(options_.socket), max_report_bytes,
            platform::Channel::Events{.on_line = [this](std::string_view line) { handle_line(line); },
                                      .on_closed = [this] { lose_helper("closed the connection"); }});
    } catch (const std::system_error& error) {
        lose_helper(formatted("cannot be reached: {}", error.what()));
    }
}

void Link::start_child() {
    children_.remove_if([](const auto& child) { return !child; });
    if (children_.size() == max_helper_processes)
        return lose_helper("is stuck in the driver and cannot be killed; reboot the rig");

    std::vector<std::string> arguments{"helper"};
    if (!options_.config_path.empty()) arguments.push_back("--config=" + options_.config_path);
    if (!options_.state_dir.empty()) arguments.push_back("--state-dir=" + options_.state_dir);
    std::optional<platform::Child>& slot = children_.emplace_back();
    const auto on_line = [this, &slot](std::string_view line) {
        if (child_ == &*slot) handle_line(line);
    };
    const auto on_exit = [this, &slot](const std::string& how) {
        if (child_ == &*slot) lose_helper(how);
        slot.reset();
    };
    child_ = &slot.emplace(loop_, std::move(arguments), "", platform::Child::Events{on_line, on_exit});
}

void Link::lose_helper(const std::string& why) {
    if (child_ != nullptr) std::exchange(child_, nullptr)->kill();
    service_.reset();
    greeted_ = false;
    retry_timer_.start(std::min(backoff_.next(), longest_retry));

    const std::string text = "the hardware helper " + why;
    absence_ = text;
    report_own_trouble(text);
    for (PendingRequests* requests : {&resets_, &reboots_}) {
        if (!requests->empty() && requests->front().sent) end_first(*requests, text);
    }
}

void Link::report_own_trouble(const std::string& text) {
    if (std::ranges::count(own_troubles_, text) > 0 || own_troubles_.size() == max_cards) return;
    own_troubles_.push_back(text);
    events_.on_trouble("", text);
}

platform::Channel* Link::channel() {
    return child_ != nullptr ? &child_->channel() : service_ ? &*service_ : nullptr;
}

void Link::handle_line(std::string_view line) {
    if (!greeted_) return greet(line);
    Report report;
    try {
        report = decode_report(line);
    } catch (const std::invalid_argument& error) {
        return lose_helper(formatted("sent {}", error.what()));
    }
    std::visit([this](const auto& content) { take(content); }, report);
}

void Link::greet(std::string_view line) {
    if (line.starts_with(refusal_prefix)) return lose_helper(platform::printable(line, 200));
    channel()->send(greeting());
    if (line != greeting()) {
        return lose_helper(formatted("is '{}' and the miner is '{}'; restart both from the same binary",
                                     platform::printable(line, 80), greeting()));
    }
    greeted_ = true;
    for (const auto& [pci, controls] : controls_) channel()->send(encode(SetControls{pci, controls}));
    send_first(resets_);
    send_first(reboots_);
}

void Link::take(const Survey& survey) {
    absence_.clear();
    silent_s_ = 0;
    if (++surveys_ == surveys_of_a_stable_helper) {
        backoff_.reset();
        own_troubles_.clear();
    }
    const std::vector<Trouble> known = std::exchange(helper_troubles_, survey.troubles);
    for (const Trouble& trouble : survey.troubles) {
        if (std::ranges::count(known, trouble) == 0) events_.on_trouble(trouble.pci, trouble.text);
    }
    events_.on_readings(survey.readings);
}

void Link::take(const CardEvent& report) {
    events_.on_event(report.pci, report.event);
}

void Link::take(const Ended& ended) {
    PendingRequests& requests = ended.reboot ? reboots_ : resets_;
    if (!requests.empty() && requests.front().sent) end_first(requests, ended.failure);
}

void Link::count_second() {
    const bool connected = channel() != nullptr;
    if (connected && ++silent_s_ > give_up_after_s) lose_helper("has stopped answering");
    if (!connected || silent_s_ > stale_after_s) events_.on_readings({});

    for (PendingRequests* requests : {&resets_, &reboots_}) {
        if (requests->empty()) continue;
        PendingRequest& first = requests->front();
        ++first.waited_s;
        if (first.sent && first.waited_s > command_limit.count() + 2 * give_up_after_s) {
            // An answer that came later would be taken for the next request's.
            lose_helper("has left a request unanswered");
        } else if (!first.sent && first.waited_s > give_up_after_s) {
            end_first(*requests, absence_.empty() ? "the hardware helper is not connected" : absence_);
        }
    }
}

void Link::send_first(PendingRequests& requests) {
    if (!greeted_ || requests.empty() || std::exchange(requests.front().sent, true)) return;
    channel()->send(encode(requests.front().request));
}

void Link::end_first(PendingRequests& requests, const std::optional<std::string>& failure) {
    const Outcome outcome = std::move(requests.front().outcome);
    requests.pop_front();
    send_first(requests);
    outcome(failure);
}

}  // namespace adit::hardware
