#pragma once

#include <string>

namespace adit::algo::bitcoin::solo {

/// Why a call to a node came to nothing.
struct Fault {
    enum class Kind {
        away,            ///< The node cannot be reached, or is starting, syncing or without peers.
        error,           ///< It answered with something else that may pass.
        login,           ///< It refused the user, the password or the cookie.
        unknown_method,  ///< It is too old or too new for this call.
        refusal,         ///< It, or adit, finds fault with the request or the answer as such.
    };

    Kind kind;
    std::string text;

    bool may_pass() const { return kind == Kind::away || kind == Kind::error; }
};

}  // namespace adit::algo::bitcoin::solo
