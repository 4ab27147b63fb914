#include "platform/connection_limiter.hpp"

#include <sys/socket.h>

namespace adit::platform {

ConnectionLimiter::ConnectionLimiter(Loop& loop) : timer_(loop, [this] { enforce_limits(); }) {}

void ConnectionLimiter::begin(int socket) {
    open_.push_back({socket, Clock::now() + max_time});
    enforce_limits();
}

void ConnectionLimiter::end(int socket) {
    std::erase_if(open_, [socket](const OpenConnection& each) { return each.socket == socket; });
}

void ConnectionLimiter::enforce_limits() {
    const Instant now = Clock::now();
    while (open_.size() > max_open || (!open_.empty() && open_.front().deadline <= now)) {
        shutdown(open_.front().socket, SHUT_RDWR);
        open_.pop_front();
    }
    if (!open_.empty()) timer_.start(open_.front().deadline - now);
}

}  // namespace adit::platform
