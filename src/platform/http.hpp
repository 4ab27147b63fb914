#pragma once

#include <vector>

#include "platform/curl_transfer.hpp"

namespace adit::platform {

/// One request, on a connection of its own. Redirects are not followed. Destroying it gives up.
class HttpCall {
public:
    struct Request {
        std::string url;
        std::string user;
        std::string password;
        std::shared_ptr<const std::string> body;  ///< Null for a GET.
        Duration timeout{};                       ///< Zero for none.
        size_t max_reply_bytes = 0;
        std::vector<std::string> headers = {"Content-Type: application/json"};  ///< Of a POST.
        bool is_of_pool = false;  ///< Which has keys for a certificate of its own.
    };

    struct Reply {
        std::optional<std::string> failure;  ///< Why there is no reply.
        long status = 0;
        std::map<std::string, std::string> headers;  ///< By name, in lower case.
        std::string body;
        bool was_sent = false;
    };

    /// `on_reply` is called once, and may destroy this object.
    HttpCall(Loop& loop, Request request, const Route& route, std::function<void(Reply)> on_reply);

    /// Whether the whole body of a POST has gone out.
    bool was_sent() const;

private:
    static size_t read_header(char* bytes, size_t one, size_t size, void* user) noexcept;
    static size_t read_body(char* bytes, size_t one, size_t size, void* user) noexcept;

    /// False once the reply is too large.
    bool count(size_t bytes);
    void end(std::optional<std::string> failure);

    Request request_;
    std::function<void(Reply)> on_reply_;
    Reply reply_;
    size_t received_ = 0;
    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_;
    CurlTransfer transfer_;
    Timer timeout_;
};

}  // namespace adit::platform
