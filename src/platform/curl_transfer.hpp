#pragma once

#include <curl/curl.h>

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>

#include "platform/endpoint.hpp"
#include "platform/loop.hpp"

namespace adit::platform {

/// One libcurl handle, driven by the loop. It starts when the loop next runs, so its owner can set it up
/// first.
class CurlTransfer {
public:
    /// `on_end` is given the reason for a failure. It is called once, and may destroy the transfer.
    CurlTransfer(Loop& loop, const std::string& url, const Route& route,
                 std::function<void(const std::optional<std::string>& failure)> on_end);
    CurlTransfer(const CurlTransfer&) = delete;
    CurlTransfer& operator=(const CurlTransfer&) = delete;
    ~CurlTransfer();

    CURL* handle() const { return easy_.get(); }

    template <class Value>
    void set(CURLoption option, Value value) {
        const CURLcode code = curl_easy_setopt(handle(), option, value);
        if (code != CURLE_OK)
            throw std::runtime_error(std::string("libcurl refused a setting: ") + curl_easy_strerror(code));
    }

    /// Whether the advice on a certificate may name the keys of `[[pool]]`.
    bool is_of_pool = true;

private:
    static int watch_socket(CURL* easy, curl_socket_t socket, int what, void* user,
                            void* socket_data) noexcept;
    static int set_timer(CURLM* multi, long milliseconds, void* user) noexcept;

    void take(const Route& route);
    void advance(curl_socket_t socket, int events);
    void leave_curl_alone();
    std::string explain(CURLcode code) const;

    Loop& loop_;
    std::function<void(const std::optional<std::string>&)> on_end_;
    bool proxied_;
    std::array<char, CURL_ERROR_SIZE> error_{};
    std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
    Timer timer_;
    std::map<curl_socket_t, Poll> polls_;
};

}  // namespace adit::platform
