#include "rig/money/price_feed.hpp"

#include <sys/stat.h>

#include <system_error>
#include <utility>

#include "platform/files.hpp"
#include "platform/log.hpp"

namespace adit::rig {
namespace {

constexpr Duration price_fetch_time = std::chrono::seconds(30);
constexpr Duration first_price_retry = std::chrono::seconds(5);
constexpr int tries_while_awaited = 3;

/// A file costs nothing to read, and whoever has just saved it expects to see that.
constexpr Duration price_file_period = std::chrono::seconds(10);

std::vector<profit::Listing> listings_in_file(const std::string& path) {
    struct stat file {};
    if (stat(path.c_str(), &file) != 0) throw std::system_error(errno, std::generic_category());
    // A pipe would keep the thread for ever.
    if (!S_ISREG(file.st_mode)) throw std::invalid_argument("it is no plain file");
    return profit::parse_listings(platform::read_file(path, profit::max_list_bytes + 1),
                                  static_cast<double>(file.st_mtime));
}

}  // namespace

bool PriceFeed::configure(const std::optional<config::PriceSource>& source, Duration period,
                          const std::string& proxy) {
    const bool is_other = std::exchange(source_, source) != source;
    if (is_other) {
        listings_.reset();
        failure_.clear();
        failures_ = 0;
    }
    period_ = period;
    proxy_ = proxy;
    call_.reset();
    parsing_.reset();
    source_ ? timer_.start({}) : timer_.stop();
    return is_other;
}

bool PriceFeed::is_awaited() const {
    return source_ && !listings_ && failures_ < (source_->url ? tries_while_awaited : 1);
}

void PriceFeed::read() {
    if (!source_->url) return parse([path = source_->path] { return listings_in_file(path); });
    call_.emplace(loop_,
                  platform::HttpCall::Request{.url = source_->url->whole,
                                              .timeout = price_fetch_time,
                                              .max_reply_bytes = profit::max_list_bytes},
                  platform::Route{.proxy = proxy_},
                  [this](platform::HttpCall::Reply reply) { fetched(std::move(reply)); });
}

void PriceFeed::fetched(platform::HttpCall::Reply reply) {
    call_.reset();
    if (reply.failure) return failed(*reply.failure);
    if (reply.status / 100 == 3) return failed("it redirects; give the URL that it leads to");
    if (reply.status != 200) return failed(formatted("it answers with HTTP status {}", reply.status));
    parse([body = std::move(reply.body)] {
        return profit::parse_listings(body, static_cast<double>(std::time(nullptr)));
    });
}

void PriceFeed::parse(std::function<std::vector<profit::Listing>()> work) {
    parsing_.emplace(loop_, [this, work = std::move(work)]() -> std::function<void()> {
        try {
            return [this, listings = work()]() mutable { succeeded(std::move(listings)); };
        } catch (const std::system_error& error) {
            return [this, why = error.code().message()] { failed(why); };
        } catch (const std::exception& error) {
            return [this, why = std::string(error.what())] { failed(why); };
        }
    });
}

void PriceFeed::succeeded(std::vector<profit::Listing> listings) {
    if (std::exchange(failures_, 0) > 0) log::info("prices: {} can be read again", source_->shown());
    failure_.clear();
    listings_ = std::move(listings);
    timer_.start(period());
    on_listings_();
}

void PriceFeed::failed(const std::string& why) {
    failure_ = formatted("{} cannot be read: {}", source_->shown(), why);
    if (failures_ == 0) log::warning("prices: {}", failure_);
    timer_.start(std::min(period(), first_price_retry * (1 << failures_)));
    failures_ = std::min(failures_ + 1, 16);
}

Duration PriceFeed::period() const {
    return source_->url ? period_ : std::min(period_, price_file_period);
}

}  // namespace adit::rig
