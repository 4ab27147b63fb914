#pragma once

#include "config/profit.hpp"
#include "platform/background.hpp"
#include "platform/http.hpp"
#include "profit/listings.hpp"

namespace adit::rig {

/// Reads one list of prices again and again, from a URL or a file, without holding up the loop.
class PriceFeed {
public:
    PriceFeed(platform::Loop& loop, std::function<void()> on_listings)
        : loop_(loop), on_listings_(std::move(on_listings)) {}

    /// Reads it anew. Returns whether it is another source, of which nothing is known yet.
    bool configure(const std::optional<config::PriceSource>& source, Duration period,
                   const std::string& proxy);

    /// The last that could be read.
    const std::optional<std::vector<profit::Listing>>& listings() const { return listings_; }

    /// Why the last try failed, with the source's name. Empty if it did not.
    const std::string& failure() const { return failure_; }

    /// Whether it is too early to miss the first list: a rig's network may still be coming up.
    bool is_awaited() const;

private:
    void read();
    void fetched(platform::HttpCall::Reply reply);
    void parse(std::function<std::vector<profit::Listing>()> work);
    void succeeded(std::vector<profit::Listing> listings);
    void failed(const std::string& why);
    Duration period() const;

    platform::Loop& loop_;
    std::function<void()> on_listings_;
    std::optional<config::PriceSource> source_;
    Duration period_{};
    std::string proxy_;

    std::optional<std::vector<profit::Listing>> listings_;
    std::string failure_;
    int failures_ = 0;  ///< In a row.
    std::optional<platform::HttpCall> call_;
    std::optional<platform::BackgroundWork> parsing_;
    platform::Timer timer_{loop_, [this] { read(); }};
};

}  // namespace adit::rig
