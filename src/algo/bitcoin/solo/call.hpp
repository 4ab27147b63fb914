#pragma once

#include <nlohmann/json_fwd.hpp>

#include "algo/bitcoin/solo/fault.hpp"
#include "algo/bitcoin/solo/names.hpp"
#include "platform/background.hpp"
#include "platform/http.hpp"
#include "pool/secrets.hpp"

namespace adit::algo::bitcoin::solo {

/// One JSON-RPC call at a time to a node. Replies are read on another thread, since a template can have many
/// megabytes.
class Call {
public:
    struct Request {
        const char* method;
        std::string parameters;  ///< A JSON array.
        Duration timeout{};      ///< Zero for none.
        std::string path;        ///< Empty for the configured one.
    };

    struct Answer {
        const nlohmann::json& result;
        std::string long_poll_header;
        const Secrets& secrets;  ///< To keep out of whatever is quoted from the result.
    };

    Call(platform::Loop& loop, const Settings& settings) : loop_(loop), settings_(settings) {}

    /// Gives up the call before. `read` turns an Answer into a value or throws a Fault, and owns all that it
    /// uses. Then `on_value` or `on_fault` is called on the loop, and may start another call or destroy this
    /// object.
    template <class Read, class OnValue>
    void start(const Request& request, Read read, OnValue on_value,
               const std::function<void(const Fault&)>& on_fault) {
        const auto digest = [read, on_value](const Answer& answer) -> std::function<void()> {
            auto value = std::make_shared<decltype(read(answer))>(read(answer));
            return [value, on_value] { on_value(std::move(*value)); };
        };
        post(request, digest, on_fault);
    }

    void cancel();
    bool running() const { return post_ || reading_; }

private:
    using Digest = std::function<std::function<void()>(const Answer&)>;

    void post(const Request& request, const Digest& digest,
              const std::function<void(const Fault&)>& on_fault);
    void finish_with(std::function<std::function<void()>()> work, std::function<void(const Fault&)> on_fault);

    platform::Loop& loop_;
    const Settings& settings_;
    std::optional<platform::HttpCall> post_;
    std::optional<platform::BackgroundWork> reading_;
};

}  // namespace adit::algo::bitcoin::solo
