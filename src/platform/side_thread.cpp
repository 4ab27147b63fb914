#include "platform/side_thread.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace adit::platform {

/// What the two threads share.
struct SideThread::Shared {
    std::mutex mutex;
    std::condition_variable changed;
    uv_async_t* wake = nullptr;  ///< Null once the owner is gone.
    Work work;
    std::function<void()> result;

    void serve() {
        std::unique_lock lock(mutex);
        while (true) {
            changed.wait(lock, [this] { return work || wake == nullptr; });
            if (wake == nullptr) return;
            Work taken = std::exchange(work, nullptr);
            lock.unlock();
            std::function<void()> done = std::exchange(taken, nullptr)();
            lock.lock();
            result = std::move(done);
            if (wake != nullptr) uv_async_send(wake);
        }
    }
};

SideThread::SideThread(Loop& loop) {
    const auto on_wake = [](uv_async_t* wake) {
        Loop::call(wake->loop, [wake] { static_cast<SideThread*>(wake->data)->finish(); });
    };
    check_uv(uv_async_init(loop.get(), wake_.get(), on_wake), "start a thread");
}

SideThread::~SideThread() {
    if (!shared_) return;
    const std::lock_guard lock(shared_->mutex);
    shared_->wake = nullptr;
    shared_->changed.notify_one();
}

void SideThread::start(Work work) {
    if (!shared_) {
        auto shared = std::make_shared<Shared>();
        shared->wake = wake_.get();
        std::thread([shared] { shared->serve(); }).detach();
        shared_ = std::move(shared);
    }
    started_at_ = Clock::now();
    const std::lock_guard lock(shared_->mutex);
    shared_->work = std::move(work);
    shared_->changed.notify_one();
}

void SideThread::finish() {
    std::unique_lock lock(shared_->mutex);
    const std::function<void()> result = std::exchange(shared_->result, nullptr);
    lock.unlock();
    if (!result) return;
    started_at_.reset();
    result();
}

}  // namespace adit::platform
