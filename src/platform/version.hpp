#pragma once

#include <string_view>

namespace adit {

/// How adit names itself to a pool.
inline constexpr std::string_view agent = "adit/0.2.0";
inline constexpr std::string_view version = agent.substr(agent.find('/') + 1);

}  // namespace adit
