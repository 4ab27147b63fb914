#pragma once

#include "algo/bitcoin/solo/call.hpp"

namespace adit::algo::bitcoin::solo {

/// Asks the node for the script that pays an address. Only the node knows its coin's kinds of address, and a
/// wrong guess would burn the reward.
void look_up_script(Call& call, const std::string& address, Duration timeout,
                    const std::function<void(pow::Bytes)>& on_script,
                    const std::function<void(const Fault&)>& on_fault);

}  // namespace adit::algo::bitcoin::solo
