#include "api/control.hpp"

#include <cstdlib>
#include <filesystem>

namespace adit::api {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_folder = "/run/adit";
constexpr const char* system_socket = "/run/adit/adit.sock";
constexpr size_t max_clients = 16;
constexpr size_t max_answer_bytes = size_t{1024} * 1024;
constexpr Duration answer_timeout = std::chrono::seconds(10);

std::optional<std::string> user_socket() {
    const char* folder = std::getenv("XDG_RUNTIME_DIR");
    if (folder == nullptr || *folder == '\0') return std::nullopt;
    return fs::path(folder) / "adit" / "adit.sock";
}

platform::Descriptor listen_in_folder(const std::string& path) {
    const fs::path folder = fs::path(path).parent_path();
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) throw std::system_error(error, "cannot make the folder of " + path);
    return platform::listen_on_path(path);
}

}  // namespace

std::string default_socket_to_serve() {
    return user_socket().value_or(system_socket);
}

std::string default_socket_to_ask() {
    const auto own = user_socket();
    return own && (access(own->c_str(), F_OK) == 0 || access(system_folder, F_OK) != 0) ? *own
                                                                                        : system_socket;
}

ControlServer::ControlServer(platform::Loop& loop, std::string path, Handler handler)
    : loop_(loop),
      path_(std::move(path)),
      handler_(std::move(handler)),
      listener_(loop, listen_in_folder(path_),
                [this](platform::Descriptor socket) { accept(std::move(socket)); }) {}

ControlServer::~ControlServer() {
    unlink(path_.c_str());
}

void ControlServer::accept(platform::Descriptor socket) {
    // The oldest makes room, so clients that hang cannot lock the owner out.
    if (clients_.size() == max_clients) clients_.pop_front();
    const auto client = clients_.emplace(clients_.end());
    const auto answer = [this, client](std::string_view line) {
        const Reply reply = [channel = std::weak_ptr(*client)](const std::string& text) {
            if (const auto open = channel.lock()) open->send(text);
        };
        if ((*client)->congested()) {
            clients_.erase(client);
        } else if (const std::optional<Request> request = parse_request(line)) {
            handler_(*request, reply);
        } else {
            reply(answer_line({.error = "unknown command"}));
        }
    };
    *client = std::make_shared<platform::Channel>(
        loop_, std::move(socket), max_request_bytes,
        platform::Channel::Events{.on_line = answer,
                                  .on_closed = [this, client] { clients_.erase(client); }});
}

std::string ask(const std::string& path, const Request& request) {
    platform::Descriptor socket;
    try {
        socket = platform::connect_to_path(path);
    } catch (const std::system_error& error) {
        const bool denied = error.code() == std::errc::permission_denied;
        if (denied)
            throw std::runtime_error(error.what() + std::string("; ask as the miner's user, or with sudo"));
        throw NoMiner(error.what() + std::string("; is adit running?"));
    }

    platform::Loop loop;
    std::optional<std::string> answer;
    const auto finish = [&loop] { loop.stop(); };
    platform::Channel channel(loop, std::move(socket), max_answer_bytes,
                              {.on_line =
                                   [&](std::string_view line) {
                                       answer = line;
                                       finish();
                                   },
                               .on_closed = finish});
    platform::Timer timeout(loop, finish);
    timeout.start(answer_timeout);
    channel.send(request_line(request));
    loop.run();
    if (!answer) throw std::runtime_error("no answer from the miner at " + path);
    return *answer;
}

}  // namespace adit::api
