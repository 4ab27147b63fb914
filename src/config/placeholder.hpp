#pragma once

#include <string_view>

namespace adit::config {

/// Whether a pool's user, or a reward's address, is plainly what an example has in the place of a wallet.
/// What could be somebody's account, such as "mywallet", is not.
bool is_placeholder(std::string_view user);

inline constexpr const char* placeholder_warning =
    "is a placeholder, so nobody would be paid; put in your own wallet or pool account";

}  // namespace adit::config
