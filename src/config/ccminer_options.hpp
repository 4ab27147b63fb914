// The options of ccminer 2.3 that are no flags of adit's own. Its command line and its file name them alike.
#pragma once

#include <span>

#include "config/config.hpp"

namespace adit::config {

struct CcminerOption {
    const char* name;
    char letter;             ///< 0 for none.
    const char* value_name;  ///< Null if it takes no value.
    /// What it does, or else what an owner should know, if anything.
    const char* remark = "";
    /// Null if it means nothing here. Throws std::invalid_argument.
    void (*carry_over)(const std::string& value, Flags& flags) = nullptr;

    /// Such as "has no effect here; adit never gives up on a pool".
    std::string warning() const;
};

std::span<const CcminerOption> ccminer_options();

/// ccminer takes a URL without a scheme for http.
std::string with_scheme(const std::string& url);

}  // namespace adit::config
