#pragma once

#include "rig/snapshot.hpp"

namespace adit::api {

inline constexpr const char* metrics_type = "text/plain; version=0.0.4; charset=utf-8";

/// In Prometheus's text format. A reading that is unknown is left out.
std::string metrics_text(const rig::Snapshot& snapshot);

}  // namespace adit::api
