#pragma once

#include "config/pools.hpp"

namespace adit::config {

/// A key of ccminer's file, and its value as the command line would give it.
struct CcminerSetting {
    std::string place;  ///< Such as "ccminer.conf: pools[0].url".
    std::string key;    ///< In lower case.
    std::string value;

    /// Reads the value with a function that throws std::invalid_argument.
    template <class Parse>
    auto parsed(Parse read) const {
        return parsed_flag(place.c_str(), value, read);
    }

    /// Of an option that takes no value.
    bool is_on() const;
};

/// Without comments and nulls.
struct CcminerFile {
    std::vector<CcminerSetting> settings;
    std::vector<std::vector<CcminerSetting>> pools;
};

/// `path` names the text in errors.
CcminerFile parse_ccminer_file(std::string_view text, const std::string& path);

}  // namespace adit::config
