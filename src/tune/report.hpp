// The record, for the owner to read.
#pragma once

#include "tune/messages.hpp"

namespace adit::tune {

/// Such as "card 0, ALGO".
std::string search_label(const Search& search);

/// Such as "180 W: 30.1 MH/s at 179 W, 168.2 kH/J".
std::string trial_text(const Search& search, const Trial& trial);

/// One line on how far it is.
std::string search_summary(const Search& search);

/// How much of the run is left, in words.
std::string time_left_text(const Record& record);

/// The `[[gpu]]` entries of the searches that have a winner.
std::string config_entries(const Record& record);

/// What `adit tune --json` prints.
std::string progress_json(const Progress& progress);

}  // namespace adit::tune
