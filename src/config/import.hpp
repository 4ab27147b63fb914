#pragma once

#include "config/config.hpp"

namespace adit::config {

struct Imported {
    std::string toml;                   ///< With the passwords.
    std::vector<std::string> warnings;  ///< What was not carried over, and what has to be added.
};

/// From the text of ccminer's JSON config, which `path` names in errors.
Imported import_ccminer(std::string_view text, const std::string& path);

/// A config that has the effect of these flags.
Imported import_flags(const Flags& flags, const std::optional<std::string>& backend);

}  // namespace adit::config
