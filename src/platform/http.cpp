#include "platform/http.hpp"

#include <utility>

#include "platform/format.hpp"
#include "platform/text.hpp"
#include "platform/version.hpp"

namespace adit::platform {
namespace {

constexpr size_t max_headers = 100;

}  // namespace

HttpCall::HttpCall(Loop& loop, Request request, const Route& route, std::function<void(Reply)> on_reply)
    : request_(std::move(request)),
      on_reply_(std::move(on_reply)),
      // Old nodes never answer "Expect", and libcurl would hold a large body back for a second.
      headers_(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all),
      transfer_(loop, request_.url, route,
                [this](const std::optional<std::string>& failure) { end(failure); }),
      timeout_(loop, [this] { end("timeout: no answer in " + duration_text(request_.timeout)); }) {
    transfer_.is_of_pool = request_.is_of_pool;
    transfer_.set(CURLOPT_USERAGENT, std::string(agent).c_str());
    if (!request_.user.empty()) {
        transfer_.set(CURLOPT_USERNAME, request_.user.c_str());
        transfer_.set(CURLOPT_PASSWORD, request_.password.c_str());
    }
    if (request_.body) {
        for (const std::string& header : request_.headers) curl_slist_append(headers_.get(), header.c_str());
        transfer_.set(CURLOPT_HTTPHEADER, headers_.get());
        transfer_.set(CURLOPT_POSTFIELDS, request_.body->data());
        transfer_.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body->size()));
    }
    transfer_.set(CURLOPT_HEADERFUNCTION, read_header);
    transfer_.set(CURLOPT_HEADERDATA, this);
    transfer_.set(CURLOPT_WRITEFUNCTION, read_body);
    transfer_.set(CURLOPT_WRITEDATA, this);
    if (request_.timeout != Duration{}) timeout_.start(request_.timeout);
}

bool HttpCall::was_sent() const {
    curl_off_t bytes = 0;
    curl_easy_getinfo(transfer_.handle(), CURLINFO_SIZE_UPLOAD_T, &bytes);
    return request_.body && static_cast<size_t>(bytes) >= request_.body->size();
}

size_t HttpCall::read_header(char* bytes, size_t /*one*/, size_t size, void* user) noexcept {
    auto& self = *static_cast<HttpCall*>(user);
    const std::string_view line(bytes, size);
    const size_t colon = line.find(':');
    if (colon != std::string_view::npos && self.reply_.headers.size() < max_headers)
        self.reply_.headers[lower_case(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
    return self.count(size) ? size : 0;
}

size_t HttpCall::read_body(char* bytes, size_t /*one*/, size_t size, void* user) noexcept {
    auto& self = *static_cast<HttpCall*>(user);
    self.reply_.body.append(bytes, size);
    return self.count(size) ? size : 0;
}

bool HttpCall::count(size_t bytes) {
    received_ += bytes;
    return received_ <= request_.max_reply_bytes;
}

void HttpCall::end(std::optional<std::string> failure) {
    if (!on_reply_) return;
    if (!count(0)) failure = formatted("its answer is larger than {} MB", request_.max_reply_bytes >> 20);
    reply_.failure = std::move(failure);
    reply_.was_sent = was_sent();
    curl_easy_getinfo(transfer_.handle(), CURLINFO_RESPONSE_CODE, &reply_.status);
    std::exchange(on_reply_, nullptr)(std::exchange(reply_, {}));
}

}  // namespace adit::platform
