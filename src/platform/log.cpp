#include "platform/log.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "platform/log_file.hpp"
#include "platform/text.hpp"

namespace adit::log {
namespace {

constexpr size_t max_line = 1000;
constexpr size_t max_waiting_bytes = size_t{64} * 1024;

/// The journal breaks lines at 48 KB.
constexpr size_t max_whole_line = 32'000;
constexpr size_t max_waiting_whole_bytes = size_t{64} << 20;

constexpr size_t max_log_file_bytes = 5'000'000;

bool stderr_is_journal() {
    const char* journal = std::getenv("JOURNAL_STREAM");
    struct stat file {};
    return journal != nullptr && fstat(STDERR_FILENO, &file) == 0 &&
           journal == formatted("{}:{}", file.st_dev, file.st_ino);
}

class Writer;
Writer& writer();

/// For standard error, or else for a file.
class Writer {
public:
    explicit Writer(std::optional<platform::LogFile> file = {}) : file_(std::move(file)) {
        std::thread([this] { run(); }).detach();
    }

    void show_times() { times_ = true; }

    void add(Level level, std::string_view text) {
        const std::lock_guard lock(mutex_);
        if (waiting_.size() - whole_bytes_ > max_waiting_bytes) {
            ++dropped_;
            return;
        }
        if (dropped_ > 0) {
            waiting_ += line(Level::warning, formatted("{} log lines were dropped because nothing read them",
                                                       std::exchange(dropped_, 0)));
        }
        waiting_ += line(level, platform::printable(text, max_line));
        changed_.notify_all();
    }

    void add_whole(std::string_view label, std::string_view text) {
        const size_t parts = (text.size() + max_whole_line - 1) / max_whole_line;
        const std::lock_guard lock(mutex_);
        if (whole_bytes_ > max_waiting_whole_bytes) {
            dropped_ += parts;
            return;
        }
        const size_t before = waiting_.size();
        for (size_t i = 0; i < parts; ++i) {
            const std::string part = formatted("{} ({}/{}): {}", label, i + 1, parts,
                                               text.substr(i * max_whole_line, max_whole_line));
            waiting_ += line(Level::info, platform::printable(part, part.size()));
        }
        whole_bytes_ += waiting_.size() - before;
        changed_.notify_all();
    }

    void flush() {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::milliseconds(250),
                          [this] { return waiting_.empty() && !writing_; });
    }

private:
    std::string line(Level level, std::string_view text) const {
        if (journal_) return formatted("<{}>{}\n", static_cast<int>(level), text);
        const std::string time = times_ ? platform::local_time_text(std::time(nullptr)) + " " : "";
        if (level == Level::info) return formatted("{}{}\n", time, text);
        const std::string_view label = level == Level::error ? "error" : "warning";
        if (!colour_) return formatted("{}{}: {}\n", time, label, text);
        return formatted("{}\033[1;{}m{}:\033[0m {}\n", time, level == Level::error ? 31 : 33, label, text);
    }

    void put(const std::string& text) {
        if (!file_) return void(platform::write_all(STDERR_FILENO, text));
        try {
            file_->append(text);
            file_fails_ = false;
        } catch (const std::runtime_error& error) {
            if (!std::exchange(file_fails_, true))
                writer().add(Level::warning, formatted("the log file lacks lines: {}", error.what()));
        }
    }

    [[noreturn]] void run() {
        std::unique_lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [this] { return !waiting_.empty(); });
            const std::string text = std::exchange(waiting_, {});
            whole_bytes_ = 0;
            writing_ = true;
            lock.unlock();
            put(text);
            lock.lock();
            writing_ = false;
            changed_.notify_all();
        }
    }

    std::optional<platform::LogFile> file_;
    bool file_fails_ = false;
    const bool journal_ = !file_ && stderr_is_journal();
    const bool colour_ = !file_ && isatty(STDERR_FILENO) == 1 && std::getenv("NO_COLOR") == nullptr;
    bool times_ = file_.has_value();
    std::mutex mutex_;
    std::condition_variable changed_;
    std::string waiting_;
    size_t whole_bytes_ = 0;  ///< Of those waiting. They have a limit of their own.
    size_t dropped_ = 0;
    bool writing_ = false;
};

Writer& writer() {
    // Never destroyed: its thread may be stuck in a write when the process ends.
    static auto* const instance = new Writer;
    return *instance;
}

/// A writer of its own, so that neither a slow disk nor a full pipe holds up the other.
std::atomic<Writer*> file_writer = nullptr;

}  // namespace

void copy_to_file(const std::string& path) {
    file_writer = new Writer(platform::LogFile(path, max_log_file_bytes));
}

void write(Level level, std::string_view text) {
    writer().add(level, text);
    if (Writer* file = file_writer) file->add(level, text);
}

void write_whole(std::string_view label, std::string_view text) {
    writer().add_whole(label, text);
    if (Writer* file = file_writer) file->add_whole(label, text);
}

void flush() {
    if (Writer* file = file_writer) file->flush();
    writer().flush();
}

void show_times() {
    writer().show_times();
}

}  // namespace adit::log
