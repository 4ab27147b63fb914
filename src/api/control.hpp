// The two ends of the control socket.
#pragma once

#include <list>

#include "api/request.hpp"
#include "api/socket_file.hpp"
#include "platform/channel.hpp"

namespace adit::api {

class ControlServer {
public:
    /// May be called later, even when the client has gone.
    using Reply = std::function<void(const std::string& line)>;
    using Handler = std::function<void(const Request&, const Reply&)>;

    /// Listens at each path that it can, and again at one whose file is removed. It warns if that is none.
    ControlServer(platform::Loop& loop, const std::vector<std::string>& paths, Handler handler);

    /// The first at which it listens. Empty if there is none.
    std::string path() const;

private:
    void keep_files();
    void accept(platform::Descriptor socket);

    platform::Loop& loop_;
    Handler handler_;
    std::list<SocketFile> files_;
    bool is_reachable_ = true;
    platform::Timer file_timer_;
    std::list<std::shared_ptr<platform::Channel>> clients_;
};

class NoMiner : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Waits for the answer. Throws NoMiner if nobody listens there, and else std::runtime_error.
std::string ask(const std::string& path, const Request& request);

}  // namespace adit::api
