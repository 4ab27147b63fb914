#include "api/ccminer_server.hpp"

#include <sys/socket.h>

#include <array>
#include <ctime>

#include "api/ccminer_reply.hpp"

namespace adit::api {

CcminerServer::CcminerServer(platform::Loop& loop, const platform::Endpoint& address,
                             platform::Listener::Admit admit, Handler snapshot)
    : loop_(loop),
      snapshot_(std::move(snapshot)),
      limiter_(loop),
      listener_(
          loop, platform::listen_on_address(address),
          [this](platform::Descriptor socket) { accept(std::move(socket)); }, std::move(admit)) {}

void CcminerServer::accept(platform::Descriptor socket) {
    const auto client = clients_.emplace(clients_.end());
    client->socket = std::move(socket);
    client->poll.emplace(loop_, client->socket.get(), [this, client](platform::Poll::Ready ready) {
        if (ready.writable ? transmit(*client) : receive(*client)) return;
        limiter_.end(client->socket.get());
        clients_.erase(client);
    });
    client->poll->watch({.readable = true, .writable = false});
    limiter_.begin(client->socket.get());
}

bool CcminerServer::receive(Client& client) {
    std::array<char, max_request_bytes + 1> bytes;
    const ssize_t size = read(client.socket.get(), bytes.data(), bytes.size());
    if (size <= 0) return size < 0 && errno == EAGAIN;
    client.request.append(bytes.data(), static_cast<size_t>(size));
    if (client.request.size() > max_request_bytes) return false;
    if (client.unsent || !is_whole_ccminer_request(client.request)) return true;
    if (!requests_.allow(Clock::now())) return false;
    client.unsent = ccminer_reply(client.request, snapshot_(), std::time(nullptr));
    return transmit(client);
}

bool CcminerServer::transmit(Client& client) {
    // An error counts as writable, at any stage.
    if (!client.unsent || client.unsent->empty()) return false;
    std::string& unsent = *client.unsent;
    const ssize_t sent = send(client.socket.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
    if (sent < 0) return errno == EAGAIN;
    unsent.erase(0, static_cast<size_t>(sent));
    // The client is left to close: if its line end came after a close, the reset could destroy the reply.
    if (unsent.empty()) shutdown(client.socket.get(), SHUT_WR);
    client.poll->watch({.readable = unsent.empty(), .writable = !unsent.empty()});
    return true;
}

}  // namespace adit::api
