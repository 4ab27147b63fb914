#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace adit::platform {

/// Cuts a stream of bytes into lines, and holds no more of one than its limit.
class LineBuffer {
public:
    explicit LineBuffer(size_t max_line) : max_line_(max_line) {}

    void append(std::string_view bytes) {
        buffer_.erase(0, start_);
        start_ = 0;
        if (!overflowed_) buffer_ += bytes;
    }

    /// The next whole line without its line feed, valid until the next `append`.
    std::optional<std::string_view> next() {
        const std::string_view unread = rest();
        const size_t end = unread.find('\n', searched_);
        searched_ = std::min(end, unread.size());
        overflowed_ = searched_ > max_line_;
        if (overflowed_ || end == std::string_view::npos) return std::nullopt;
        start_ += end + 1;
        searched_ = 0;
        return unread.substr(0, end);
    }

    /// What has come after the last whole line.
    std::string_view rest() const { return std::string_view(buffer_).substr(start_); }

    /// Whether `next` has met a line past the limit. Nothing comes after it.
    bool overflowed() const { return overflowed_; }

private:
    size_t max_line_;
    std::string buffer_;
    size_t start_ = 0;
    size_t searched_ = 0;
    bool overflowed_ = false;
};

}  // namespace adit::platform
