#pragma once

#include "config/command_line.hpp"
#include "config/line_flags.hpp"

namespace adit::config {

/// Refuses those of adit's own flags that the line plainly uses as another miner does.
void refuse_other_senses(const LineFlags& flags, bool is_for_other_miner, TranslatedLine& line);

}  // namespace adit::config
