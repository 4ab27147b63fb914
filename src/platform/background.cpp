#include "platform/background.hpp"

#include <utility>

namespace adit::platform {
namespace {

struct Task {
    uv_work_t request;
    std::function<std::function<void()>()> work;
    std::function<void()> finish;
    std::shared_ptr<const bool> wanted;
};

}  // namespace

BackgroundWork::BackgroundWork(Loop& loop, std::function<std::function<void()>()> work) {
    const auto on_thread = [](uv_work_t* request) {
        Task& task = *static_cast<Task*>(request->data);
        task.finish = std::exchange(task.work, nullptr)();
    };
    const auto on_loop = [](uv_work_t* request, int /*status*/) {
        const std::unique_ptr<Task> task(static_cast<Task*>(request->data));
        if (*task->wanted) Loop::call(request->loop, std::move(task->finish));
    };
    auto* task = new Task{{}, std::move(work), {}, wanted_};
    task->request.data = task;
    uv_queue_work(loop.get(), &task->request, on_thread, on_loop);
}

}  // namespace adit::platform
