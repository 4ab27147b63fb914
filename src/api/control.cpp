#include "api/control.hpp"

#include <utility>

#include "platform/log.hpp"
#include "platform/text.hpp"

namespace adit::api {
namespace {

constexpr size_t max_clients = 16;
constexpr size_t max_answer_bytes = size_t{4} << 20;
constexpr Duration answer_timeout = std::chrono::seconds(10);

}  // namespace

ControlServer::ControlServer(platform::Loop& loop, const std::vector<std::string>& paths, Handler handler)
    : loop_(loop), handler_(std::move(handler)), file_timer_(loop, [this] { keep_files(); }) {
    for (const std::string& path : paths)
        files_.emplace_back(loop, path, [this](platform::Descriptor socket) { accept(std::move(socket)); });
    if (files_.empty()) return;
    keep_files();
    file_timer_.start(std::chrono::seconds(1), std::chrono::seconds(1));
}

std::string ControlServer::path() const {
    const auto file = std::ranges::find_if(files_, &SocketFile::listens);
    return file != files_.end() ? file->path() : "";
}

void ControlServer::keep_files() {
    std::vector<std::string> failures;
    for (SocketFile& file : files_) {
        if (const auto failure = file.keep()) failures.push_back(*failure);
    }
    if (std::exchange(is_reachable_, failures.size() < files_.size()) && !is_reachable_)
        log::warning("{}; mining without 'adit status', or give another path with --socket",
                     platform::joined({failures.begin(), failures.end()}));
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
