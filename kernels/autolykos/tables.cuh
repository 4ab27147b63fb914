#pragma once

#include "autolykos/setup.hpp"
#include "cuda/cuda_engine.cuh"

namespace adit::kernels::autolykos {

/// The table of the height that is mined and, where the card has room, that of the next height.
class Tables {
public:
    explicit Tables(const EngineOptions& options);

    /// As `Engine::prepare`. Throws a permanent DeviceError that names the need, if not even one table fits.
    double prepare(const Setup& setup);

    /// For each batch. Builds a part of the next table beside it.
    void build_ahead();

    /// An entry is two pieces.
    const uint4* d_pieces() const { return reinterpret_cast<const uint4*>(present_.d_memory.get()); }
    uint32_t entries() const { return present_.entries; }

private:
    struct Table {
        bool is_for(uint32_t wanted_height, uint32_t wanted_entries) const {
            return d_memory && height == wanted_height && entries == wanted_entries;
        }

        DeviceMemory<std::byte> d_memory;
        uint32_t height = 0;
        uint32_t entries = 0;
        uint32_t launched = 0;  ///< Entries.
    };
    using BuildKernel = ResidentKernel<uint32_t, uint32_t, uint32_t, uint4*>;

    void move_to(uint32_t height, uint32_t entries);
    void plan_next(uint32_t height, uint32_t entries);
    void build_part(Table& table, const BuildKernel& kernel, uint32_t most_entries);

    BuildKernel on_whole_card_;
    BuildKernel beside_search_;
    uint32_t entries_in_part_ = 0;
    Table present_;
    Table next_;
    /// All parts take this one, so a part of a table that was given up ends before the first of another.
    Stream stream_ = make_stream();
    /// With two parts in flight, the card has work between two steps.
    std::array<Event, 2> part_done_ = {make_event(), make_event()};
    size_t parts_ = 0;
};

}  // namespace adit::kernels::autolykos
