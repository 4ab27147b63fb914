#include "platform/loop.hpp"

#include <system_error>
#include <utility>

namespace adit::platform {
namespace {

constexpr Duration beat_period = std::chrono::milliseconds(200);
constexpr Duration long_standstill = std::chrono::seconds(2);

/// libuv counts from when it last read the clock, and so may be a little early.
constexpr Duration timer_tolerance = std::chrono::milliseconds(50);

uint64_t whole_milliseconds(Duration duration) {
    return static_cast<uint64_t>(
        std::chrono::ceil<std::chrono::milliseconds>(std::max(duration, {})).count());
}

}  // namespace

void check_uv(int status, const std::string& doing) {
    if (status < 0) throw std::system_error(-status, std::generic_category(), "cannot " + doing);
}

Loop::Loop() {
    check_uv(uv_loop_init(&loop_), "start the event loop");
    loop_.data = this;

    const auto beat = [](uv_timer_t* timer) {
        Loop& self = *static_cast<Loop*>(timer->loop->data);
        self.resumed_at_ = self.resumed_at();
        self.time_lost_ += self.time_lost_since_beat();
        self.beat_at_ = Clock::now();
    };
    uv_timer_init(&loop_, &heartbeat_);
    uv_timer_start(&heartbeat_, beat, 0, whole_milliseconds(beat_period));
    uv_unref(reinterpret_cast<uv_handle_t*>(&heartbeat_));
}

Duration Loop::time_lost_since_beat() const {
    return std::max(Clock::now() - beat_at_ - 2 * beat_period, Duration{});
}

Instant Loop::now() const {
    return std::min(Clock::now(), beat_at_ + 2 * beat_period) - time_lost_;
}

Instant Loop::resumed_at() const {
    return time_lost_since_beat() >= long_standstill ? Clock::now() : resumed_at_;
}

Loop::~Loop() {
    uv_close(reinterpret_cast<uv_handle_t*>(&heartbeat_), nullptr);
    // Frees the handles that were closed last. The first pass only clears a pending stop.
    while (uv_loop_close(&loop_) == UV_EBUSY) uv_run(&loop_, UV_RUN_NOWAIT);
}

void Loop::run() {
    uv_run(&loop_, UV_RUN_DEFAULT);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

Timer::Timer(Loop& loop, std::function<void()> on_time) : loop_(loop), on_time_(std::move(on_time)) {
    uv_timer_init(loop.get(), handle_.get());
}

void Timer::start(Duration delay, Duration repeat) {
    due_at_ = loop_.now() + delay;
    repeat_ = repeat;
    uv_timer_start(
        handle_.get(), [](uv_timer_t* timer) { static_cast<Timer*>(timer->data)->fire(); },
        whole_milliseconds(delay), whole_milliseconds(repeat));
}

void Timer::fire() {
    if (const Duration left = due_at_ - loop_.now(); left > timer_tolerance) return start(left, repeat_);
    Loop::call(loop_.get(), on_time_);
}

void Timer::stop() {
    uv_timer_stop(handle_.get());
}

bool Timer::running() const {
    return uv_is_active(handle_.as<uv_handle_t>()) != 0;
}

Poll::Poll(Loop& loop, int descriptor, std::function<void(Ready)> on_ready) : on_ready_(std::move(on_ready)) {
    check_uv(uv_poll_init(loop.get(), handle_.get(), descriptor), "watch a socket");
}

void Poll::watch(Ready wanted) {
    const auto fire = [](uv_poll_t* poll, int status, int events) {
        const Ready ready{status < 0 || (events & UV_READABLE) != 0,
                          status < 0 || (events & UV_WRITABLE) != 0};
        Loop::call(poll->loop, static_cast<Poll*>(poll->data)->on_ready_, ready);
    };
    uv_poll_start(handle_.get(), (wanted.readable ? UV_READABLE : 0) | (wanted.writable ? UV_WRITABLE : 0),
                  fire);
}

}  // namespace adit::platform
