// Where the control socket lies, and how it stays there.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "platform/listener.hpp"

namespace adit::api {

/// Where a miner of this user listens, unless it is told otherwise: in its session's folder or the system's,
/// and in one under /tmp, which needs no session and outlasts a logout.
std::vector<std::string> default_sockets_to_serve();

/// This user's miner if there is one, else the system's.
std::string default_socket_to_ask();

/// When a miner that has left one of these behind was last alive, in seconds since 1970.
std::optional<int64_t> last_sign_of_life(const std::vector<std::string>& sockets);

/// One path at which the miner listens.
class SocketFile {
public:
    SocketFile(platform::Loop& loop, std::string path,
               std::function<void(platform::Descriptor)> on_connection);
    SocketFile(const SocketFile&) = delete;
    SocketFile& operator=(const SocketFile&) = delete;
    ~SocketFile();

    /// Makes the file if it is not there, and marks it with the time. Returns the reason for a failure.
    std::optional<std::string> keep();

    bool listens() const { return listener_.has_value(); }
    const std::string& path() const { return path_; }

private:
    bool is_own() const;

    platform::Loop& loop_;
    std::string path_;
    std::function<void(platform::Descriptor)> on_connection_;
    std::optional<platform::Listener> listener_;
    ino_t inode_ = 0;
};

}  // namespace adit::api
