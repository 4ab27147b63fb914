// The children that do a card's work: commands on standard input, reports on standard output. Each function
// returns the exit status.
#pragma once

#include "algo/algorithm.hpp"

namespace adit::worker {

/// Searches on one device until its input closes.
int serve(const backend::Backend& backend, const std::string& uuid, kernels::EngineOptions options,
          std::optional<uint32_t> fixed_batch);

/// The supervisor has this done for it, since any call to a driver can hang.
int report_cards(const backend::Backend& backend);

/// Fills a sealed file.
int build_resource(const algo::Algorithm& algorithm, const std::string& id, const std::string& path);

}  // namespace adit::worker
