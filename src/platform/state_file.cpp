#include "platform/state_file.hpp"

#include <mutex>
#include <utility>

namespace adit::platform {
namespace {

constexpr Duration write_retry_period = std::chrono::seconds(5);

}  // namespace

/// What the loop and the writing thread share.
struct StateFile::Disk {
    explicit Disk(StoredFile stored) : file(std::move(stored)) {}

    std::optional<std::string> write(uint64_t number, const std::optional<std::string>& text) {
        const std::lock_guard lock(mutex);
        if (number <= newest_stored) return std::nullopt;
        std::optional<std::string> failure = file.store(text);
        if (!failure) newest_stored = number;
        return failure;
    }

    const StoredFile file;
    std::mutex mutex;
    uint64_t newest_stored = 0;
};

StateFile::StateFile(const StateFolder& folder, const std::string& name)
    : folder_(folder),
      disk_(std::make_shared<Disk>(StoredFile(folder.path, name))),
      retry_timer_(folder.loop, [this] { write(); }) {}

std::string StateFile::load(const std::function<void(const std::string&)>& take) const {
    std::string finding = disk_->file.load(take);
    if (!finding.empty()) folder_.on_finding(finding);
    return finding;
}

void StateFile::save(std::optional<std::string> text, Saved on_saved) {
    if (folder_.path.empty()) {
        if (on_saved) on_saved("adit was started without --state-dir");
        return;
    }
    text_ = std::move(text);
    ++saves_;
    if (on_saved) waiting_.push_back(std::move(on_saved));
    if (!writing_) write();
}

void StateFile::flush() {
    disk_->write(saves_, text_);
}

void StateFile::write() {
    retry_timer_.stop();
    auto work = [this, disk = disk_, number = saves_, text = text_,
                 waiting = std::exchange(waiting_, {})]() mutable -> std::function<void()> {
        return [this, number, failure = disk->write(number, text), all = std::move(waiting)] {
            written(number, all, failure);
        };
    };
    writing_.emplace(folder_.loop, std::move(work));
}

void StateFile::written(uint64_t number, const std::vector<Saved>& waiting,
                        const std::optional<std::string>& failure) {
    writing_.reset();
    if (number != saves_) {
        write();
    } else if (failure) {
        retry_timer_.start(write_retry_period);
    }
    folder_.on_written(disk_->file.path(), failure);
    for (const Saved& on_saved : waiting) on_saved(failure);
}

}  // namespace adit::platform
