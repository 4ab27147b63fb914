// The commands of ccminer's API 1.9 that only read.
#pragma once

#include <string_view>

#include "rig/snapshot.hpp"

namespace adit::api {

/// False while more bytes could still make it another request, since none needs a line end.
bool is_whole_ccminer_request(std::string_view request);

/// With its closing NUL. Empty for a command that is not served. `now` is in seconds since 1970.
std::string ccminer_reply(std::string_view request, const rig::Snapshot& snapshot, int64_t now);

}  // namespace adit::api
