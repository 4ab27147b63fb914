// Owning wrappers for libuv's loop and its simple handles. Destroying an object stops its callbacks, and any
// callback may destroy the object that called it.
#pragma once

#include <uv.h>

#include <exception>
#include <functional>

#include "platform/time.hpp"

namespace adit::platform {

/// Throws std::system_error for a negative libuv status.
void check_uv(int status, const std::string& doing);

class Loop {
public:
    Loop();
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    ~Loop();

    /// Until `stop`. An exception from a callback ends the run and comes out here.
    void run();
    void stop() { uv_stop(&loop_); }

    uv_loop_t* get() { return &loop_; }

    /// A clock that stands still while the loop does, as when the process is stopped or swapped out. Timers
    /// and timeouts go by it, so that the process blames no card or pool for its own absence.
    Instant now() const;

    /// By `Clock`, the end of the last time that the loop stood still for seconds.
    Instant resumed_at() const;

    /// Calls a copy of `callback`, which thus outlives its owner. No exception may cross libuv's C frames.
    template <class Callback, class... Arguments>
    static void call(uv_loop_t* loop, Callback callback, Arguments... arguments) noexcept {
        try {
            callback(arguments...);
        } catch (...) {
            static_cast<Loop*>(loop->data)->failure_ = std::current_exception();
            uv_stop(loop);
        }
    }

private:
    Duration time_lost_since_beat() const;

    uv_loop_t loop_{};
    uv_timer_t heartbeat_{};
    Instant beat_at_ = Clock::now();
    Duration time_lost_{};
    Instant resumed_at_ = Instant::min();
    std::exception_ptr failure_;
};

/// A libuv handle, whose memory has to outlive its owner until the loop has closed it.
template <class Type>
class Handle {
public:
    explicit Handle(void* owner) : handle_(new Type{}) { handle_->data = owner; }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() {
        if (handle_->type == UV_UNKNOWN_HANDLE) {
            delete handle_;
        } else {
            uv_close(as<uv_handle_t>(), [](uv_handle_t* handle) { delete reinterpret_cast<Type*>(handle); });
        }
    }

    Type* get() const { return handle_; }

    template <class Base>
    Base* as() const {
        return reinterpret_cast<Base*>(handle_);
    }

private:
    Type* handle_;
};

class Timer {
public:
    Timer(Loop& loop, std::function<void()> on_time);

    /// Replaces any time set before. With `repeat`, it goes on at that period.
    void start(Duration delay, Duration repeat = {});
    void stop();
    bool running() const;

private:
    void fire();

    Loop& loop_;
    Handle<uv_timer_t> handle_{this};
    Instant due_at_;
    Duration repeat_{};
    std::function<void()> on_time_;
};

/// Watches a descriptor that somebody else owns, and that must outlive the watch.
class Poll {
public:
    struct Ready {
        bool readable;
        bool writable;
    };

    Poll(Loop& loop, int descriptor, std::function<void(Ready)> on_ready);

    /// An error on the descriptor counts as both, and ends the watch.
    void watch(Ready wanted);

private:
    Handle<uv_poll_t> handle_{this};
    std::function<void(Ready)> on_ready_;
};

}  // namespace adit::platform
