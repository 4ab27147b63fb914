// The solver's card memory, and views of its parts.
#pragma once

#include <cmath>
#include <string>

#include "cuckaroo/peeling.cuh"
#include "cuda/arena.cuh"

namespace adit::kernels::cuckaroo {

/// The mean number of edges that are left after so many rounds.
template <class D>
double edges_after(uint32_t rounds) {
    // The chances that an edge goes on at its end on the last round's side, and at the other.
    double newer = 1;
    double older = 1;
    for (uint32_t i = 0; i < rounds; ++i) older = std::exchange(newer, 1 - std::exp(-newer));
    return newer * older * (1U << D::bits);
}

template <class D>
class Workspace {
public:
    /// For each round, the most blocks that write its buckets.
    using Writers = std::array<uint32_t, D::rounds>;

    /// Throws a permanent DeviceError that names the need, if the card has too little memory.
    explicit Workspace(const Writers& writers) {
        for (uint32_t round = 0; round < D::rounds; ++round) {
            // Six times the deviation, and a line of padding from each block.
            const double mean = edges_after<D>(round) / D::buckets;
            const double lines = (mean + 6 * std::sqrt(2 * mean)) / D::edges_in_line + writers[round];
            slices_[round] = static_cast<uint32_t>(std::ceil(lines / D::lines_in_slice));
        }
        lay_out();
        arena_.allocate("Cuckaroo" + std::to_string(D::bits));
        lay_out();
    }

    size_t bytes() const { return arena_.bytes(); }

    /// Those that a round reads. The seeds have a buffer to themselves, and the rounds take turns with two.
    Buckets<D> buckets(uint32_t round, GraphCounters<D>* d_own_counters) const {
        return {d_buffers_[round == 0 ? 0 : 2 - round % 2], d_own_counters->sizes[round], slices_[round]};
    }

    GraphCounters<D>* d_counters = nullptr;  ///< Two: for the graph that is seeded, and for the one before.
    uint8_t* d_flags = nullptr;
    NodeTable<D> table{};

private:
    /// Of all buckets, in whole chunks.
    size_t lines_for(uint32_t round) const {
        return size_t{(slices_[round] + D::slices_in_chunk - 1) / D::slices_in_chunk} * D::lines_in_chunk *
               D::buckets;
    }

    /// Before there is memory, this only adds up the sizes.
    void lay_out() {
        arena_.start_over();
        arena_.place(d_counters, 2);
        arena_.place(d_flags, lines_for(0) * D::edges_in_line / D::items);
        arena_.place(table.d_slots, table.slots);
        arena_.place(table.d_links, table.max_links);
        for (uint32_t i = 0; i < d_buffers_.size(); ++i)
            arena_.place(d_buffers_[i], lines_for(i) * D::line_pieces);
    }

    std::array<uint32_t, D::rounds> slices_{};
    std::array<uint4*, 3> d_buffers_{};
    Arena arena_;
};

}  // namespace adit::kernels::cuckaroo
