// The arguments of the commands that take a header. These throw config::Error.
#pragma once

#include "cli/commands.hpp"

namespace adit::cli {

pow::Bytes hex_argument(std::string_view what, std::string_view text);

/// The algorithm must have a dataset.
uint32_t height_argument(const Options& options);

/// It must have the algorithm's size. For KawPow and Etchash it is a header's hash, and becomes a dag::Input.
pow::Bytes header_argument(const Options& options);

/// The algorithm must be Equihash.
std::string personalization_argument(const Options& options);

}  // namespace adit::cli
