#pragma once

#include "config/section.hpp"

namespace adit::config {

struct GpuSection {
    Section section;
    std::vector<GpuEntry> entries;  ///< One for each member of its `match`. They lack their pools.
};

/// Reads nothing else of the file.
std::vector<GpuSection> gpu_sections_of(const Section& file);

/// Needs the pools in `config`, and adds to its entries and warnings.
void read_gpu_sections(const Section& file, const Flags& flags, Config& config);

/// What the flags ask of the cards. `prefix` comes before the name of a flag in a place or a warning.
std::vector<GpuEntry> gpu_entries_of(const Flags& flags, const std::string& prefix,
                                     std::vector<std::string>& warnings);

}  // namespace adit::config
