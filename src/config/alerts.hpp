#pragma once

#include "config/url.hpp"

namespace adit::config {

/// Who is told of trouble.
struct Alerts {
    std::optional<WebUrl> webhook;

    bool operator==(const Alerts&) const = default;
};

}  // namespace adit::config
