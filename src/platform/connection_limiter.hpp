#pragma once

#include <deque>

#include "platform/loop.hpp"

namespace adit::platform {

/// Bounds the connections of a port that anyone may reach. It ends one by shutting its socket down, which the
/// socket's owner sees as a hang-up.
class ConnectionLimiter {
public:
    /// Past this the oldest makes room, so clients that stall cannot lock others out.
    static constexpr size_t max_open = 256;
    /// In all, however busy the client keeps it.
    static constexpr std::chrono::seconds max_time{10};
    /// For the port's owner to keep to, as only it can word a refusal.
    static constexpr size_t max_requests_a_second = 500;

    explicit ConnectionLimiter(Loop& loop);

    void begin(int socket);

    /// Before the socket is closed.
    void end(int socket);

private:
    struct OpenConnection {
        int socket;
        Instant deadline;
    };

    void enforce_limits();

    std::deque<OpenConnection> open_;  ///< Oldest first.
    Timer timer_;
};

}  // namespace adit::platform
