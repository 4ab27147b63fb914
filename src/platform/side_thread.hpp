#pragma once

#include <memory>
#include <optional>

#include "platform/loop.hpp"

namespace adit::platform {

/// A thread for calls that may never return. libuv's pool will not do: it has few threads, and waits for them
/// at exit. Nothing waits for this one.
class SideThread {
public:
    /// Owns all that it uses, and does not throw. What it returns is called on the loop, and may destroy this
    /// object.
    using Work = std::function<std::function<void()>()>;

    explicit SideThread(Loop& loop);
    SideThread(const SideThread&) = delete;
    SideThread& operator=(const SideThread&) = delete;
    ~SideThread();

    /// Only while it is not busy.
    void start(Work work);

    bool busy() const { return started_at_.has_value(); }
    Duration busy_for() const { return started_at_ ? Clock::now() - *started_at_ : Duration{}; }

private:
    struct Shared;

    void finish();

    Handle<uv_async_t> wake_{this};
    std::shared_ptr<Shared> shared_;
    std::optional<Instant> started_at_;
};

}  // namespace adit::platform
