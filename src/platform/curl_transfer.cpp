#include "platform/curl_transfer.hpp"

#include <utility>

namespace adit::platform {

CurlTransfer::CurlTransfer(Loop& loop, const std::string& url, const Route& route,
                           std::function<void(const std::optional<std::string>&)> on_end)
    : loop_(loop),
      on_end_(std::move(on_end)),
      proxied_(!route.proxy.empty()),
      timer_(loop, [this] { advance(CURL_SOCKET_TIMEOUT, 0); }) {
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    // A server that picked HTTP/2 would make sending on a plain stream fail.
    set(CURLOPT_SSL_ENABLE_ALPN, 0L);
#if LIBCURL_VERSION_NUM >= 0x075700
    // Without this, giving up during a name look-up blocks the loop until the look-up ends.
    curl_easy_setopt(handle(), CURLOPT_QUICK_EXIT, 1L);
#endif
    take(route);
    curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(multi_.get(), CURLMOPT_TIMERDATA, this);
    // It stays in the multi handle for its whole life: removing it would end the connection.
    curl_multi_add_handle(multi_.get(), handle());
}

CurlTransfer::~CurlTransfer() {
    leave_curl_alone();
    curl_multi_remove_handle(multi_.get(), handle());
}

void CurlTransfer::take(const Route& route) {
    // Always set, so that http_proxy and no_proxy in the environment cannot change the route.
    set(CURLOPT_PROXY, route.proxy.c_str());
    set(CURLOPT_NOPROXY, "");
    set(CURLOPT_HTTPPROXYTUNNEL, 1L);
    if (!route.ca_file.empty()) {
        set(CURLOPT_CAINFO, route.ca_file.c_str());
        set(CURLOPT_CAPATH, nullptr);
    }
    if (!route.pin.empty()) set(CURLOPT_PINNEDPUBLICKEY, route.pin.c_str());
    if (!route.pin.empty() && route.ca_file.empty()) {
        set(CURLOPT_SSL_VERIFYPEER, 0L);
        set(CURLOPT_SSL_VERIFYHOST, 0L);
    }
}

int CurlTransfer::watch_socket(CURL* /*easy*/, curl_socket_t socket, int what, void* user,
                               void* /*socket_data*/) noexcept {
    auto& self = *static_cast<CurlTransfer*>(user);
    if (what == CURL_POLL_REMOVE) {
        self.polls_.erase(socket);
        return 0;
    }
    const auto on_ready = [&self, socket](Poll::Ready ready) {
        self.advance(socket,
                     (ready.readable ? CURL_CSELECT_IN : 0) | (ready.writable ? CURL_CSELECT_OUT : 0));
    };
    try {
        self.polls_.try_emplace(socket, self.loop_, socket, on_ready)
            .first->second.watch(
                {.readable = (what & CURL_POLL_IN) != 0, .writable = (what & CURL_POLL_OUT) != 0});
        return 0;
    } catch (const std::exception&) {
        return -1;
    }
}

int CurlTransfer::set_timer(CURLM* /*multi*/, long milliseconds, void* user) noexcept {
    Timer& timer = static_cast<CurlTransfer*>(user)->timer_;
    if (milliseconds < 0) {
        timer.stop();
    } else {
        timer.start(std::chrono::milliseconds(milliseconds));
    }
    return 0;
}

void CurlTransfer::advance(curl_socket_t socket, int events) {
    int count = 0;
    const CURLMcode code = curl_multi_socket_action(multi_.get(), socket, events, &count);
    const CURLMsg* message = curl_multi_info_read(multi_.get(), &count);
    if (code == CURLM_OK && message == nullptr) return;
    leave_curl_alone();
    std::optional<std::string> failure;
    if (code != CURLM_OK) {
        failure = curl_multi_strerror(code);
    } else if (message->data.result != CURLE_OK) {
        failure = explain(message->data.result);
    }
    std::exchange(on_end_, nullptr)(failure);
}

/// Once it has ended, libcurl needs no more events.
void CurlTransfer::leave_curl_alone() {
    curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, nullptr);
    curl_multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, nullptr);
    polls_.clear();
    timer_.stop();
}

std::string CurlTransfer::explain(CURLcode code) const {
    if (code == CURLE_COULDNT_CONNECT) return proxied_ ? "cannot connect to the proxy" : "cannot connect";
    if (code == CURLE_SSL_CACERT_BADFILE && is_of_pool)
        return "the certificates to trust cannot be read; check tls_ca_file";
    if (code == CURLE_SSL_PINNEDPUBKEYNOTMATCH) return "its certificate's key does not match tls_pin";
    std::string detail = error_.front() != '\0' ? error_.data() : curl_easy_strerror(code);
    if (code != CURLE_PEER_FAILED_VERIFICATION) return detail;
    if (detail.find("not yet valid") != std::string::npos) return detail + "; check this rig's clock";
    if (!is_of_pool) return detail;
    return detail + "; for a pool with a certificate of its own, set tls_ca_file or tls_pin";
}

}  // namespace adit::platform
