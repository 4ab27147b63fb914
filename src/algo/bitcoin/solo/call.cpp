#include "algo/bitcoin/solo/call.hpp"

#include <fcntl.h>

#include <cstring>

#include "algo/bitcoin/solo/rpc_reply.hpp"
#include "platform/descriptor.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

/// A node writes a new cookie whenever it starts, so this is read for every call.
std::pair<std::string, std::string> read_cookie(const std::string& path) {
    const platform::Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    std::array<char, 1024> bytes{};
    const ssize_t size = file.get() < 0 ? -1 : read(file.get(), bytes.data(), bytes.size());
    if (size < 0) throw Fault{Fault::Kind::away, formatted("cannot read {}: {}", path, std::strerror(errno))};

    std::string line = platform::trimmed({bytes.data(), static_cast<size_t>(size)});
    if (line.starts_with("\ufeff")) line.erase(0, 3);
    const size_t colon = line.find(':');
    if (colon == std::string::npos || line.find('\n') != std::string::npos)
        throw Fault{Fault::Kind::away, path + " is no cookie: it must be one line, USER:PASSWORD"};
    return {line.substr(0, colon), line.substr(colon + 1)};
}

}  // namespace

void Call::cancel() {
    post_.reset();
    reading_.reset();
}

void Call::post(const Request& request, const Digest& digest,
                const std::function<void(const Fault&)>& on_fault) {
    cancel();
    const NodeSettings& node = *settings_.node;
    platform::HttpCall::Request http{
        .url = settings_.endpoint.web_origin() + (request.path.empty() ? node.path : request.path),
        .user = settings_.user,
        .password = settings_.password,
        .body = std::make_shared<const std::string>(
            formatted(R"({{"id":1,"method":"{}","params":{}}})", request.method, request.parameters)),
        .timeout = request.timeout,
        .max_reply_bytes = max_reply_bytes,
        .is_of_pool = true};
    try {
        if (!node.cookie_file.empty()) std::tie(http.user, http.password) = read_cookie(node.cookie_file);
    } catch (const Fault& fault) {
        return finish_with([fault]() -> std::function<void()> { throw Fault(fault); }, on_fault);
    }

    const Secrets secrets(http.user, http.password, node.path + request.path);
    const auto on_reply = [this, digest, on_fault, method = request.method,
                           secrets](platform::HttpCall::Reply reply) {
        const auto work = [digest, method, secrets,
                           reply = std::make_shared<decltype(reply)>(std::move(reply))] {
            if (reply->failure) throw Fault{Fault::Kind::away, secrets.hidden(*reply->failure)};
            return digest({read_result(method, reply->status, reply->body, secrets),
                           reply->headers["x-long-polling"], secrets});
        };
        finish_with(work, on_fault);
    };
    post_.emplace(loop_, std::move(http), settings_.route, on_reply);
}

void Call::finish_with(std::function<std::function<void()>()> work,
                       std::function<void(const Fault&)> on_fault) {
    post_.reset();
    reading_.emplace(loop_, [this, work = std::move(work), on_fault = std::move(on_fault)] {
        std::function<void()> outcome;
        try {
            outcome = work();
        } catch (const Fault& fault) {
            outcome = [on_fault, fault] { on_fault(fault); };
        }
        return [this, outcome] {
            reading_.reset();
            outcome();
        };
    });
}

}  // namespace adit::algo::bitcoin::solo
