// Takes a block's edges to their buckets. Shared memory collects a line for each bucket, and only full lines
// leave, to places that were reserved ahead. So writes are long and aligned, and none waits for the card's
// memory.
#pragma once

#include "cuckaroo/buckets.cuh"
#include "cuda/warp.cuh"

namespace adit::kernels::cuckaroo {

/// Counts of 32 bits take fewer steps than those of 16, and more shared memory.
template <class D, uint32_t threads, class Count>
class LineWriter {
    static constexpr uint32_t length = D::edges_in_line;

public:
    struct Line {
        alignas(16) uint32_t words[length];
        uint16_t halves[length];
    };

    struct Shared {
        Line lines[D::buckets];
        Count counts[D::buckets];
    };

    /// An edge with its place in its line. That is past the end while it has to wait, and then negative.
    struct Pending {
        uint32_t word;
        uint32_t rest;  ///< The upper 16 bits, and above them the bucket.
        uint32_t place;
    };

    /// It has a barrier.
    ADIT_DEVICE LineWriter(const Buckets<D>& to, Shared& shared) : to_(to), shared_(shared) {
        ADIT_UNROLL
        for (uint32_t i = 0; i < own_buckets; ++i) {
            if (!is_owner()) break;
            shared_.counts[own_bucket(i)] = 0;
            reserved_[i] = atomicAdd(to_.d_sizes + own_bucket(i), 1);
        }
        __syncthreads();
    }

    /// `real` is 0 or 1.
    ADIT_DEVICE Pending enter(Ends ends, uint32_t real) {
        const uint32_t bucket = ends.node >> D::low_bits;
        const uint32_t place = count(bucket, real);
        return {settled((ends.node & D::low_mask) | ends.other << D::low_bits),
                settled(pick_bytes(ends.other >> (32 - D::low_bits), bucket, 0x5410)),
                real != 0 ? place : UINT32_MAX};
    }

    ADIT_DEVICE void store_if_due(const Pending& edge) {
        if (edge.place >= length) return;
        Line& line = shared_.lines[edge.rest >> 16];
        line.words[edge.place] = edge.word;
        line.halves[edge.place] = static_cast<uint16_t>(edge.rest);
    }

    /// Sends the full lines, and stores the edges that waited for that. All threads call it, after they have
    /// entered their edges and stored those that were due. Sending mostly waits, so a warp can do other work
    /// before or after it.
    template <size_t size, class Meanwhile>
    ADIT_DEVICE void drain(std::array<Pending, size>& edges, bool sends_first, Meanwhile meanwhile) {
        __syncthreads();
        bool has_crowd = false;
        if (sends_first) has_crowd = send_full();
        meanwhile();
        ADIT_ROLLED
        for (bool has_sent = sends_first;; has_sent = false) {
            if (!has_sent) has_crowd = send_full();
            const bool is_crowded = __syncthreads_or(has_crowd) != 0;
            ADIT_UNROLL
            for (Pending& edge : edges) {
                edge.place -= length;
                store_if_due(edge);
            }
            if (!is_crowded) return;
            __syncthreads();
        }
    }

    ADIT_DEVICE void finish() {
        __syncthreads();
        if (!is_owner()) return;
        Flags all{};
        ADIT_UNROLL
        for (uint32_t i = 0; i < own_buckets; ++i) {
            all[i] = true;
            const uint32_t entered = shared_.counts[own_bucket(i)];
            // Each lane starts elsewhere, since all lines begin in the same few banks.
            ADIT_ROLLED
            for (uint32_t place = threadIdx.x; place < threadIdx.x + length; ++place) {
                if (place % length >= entered)
                    shared_.lines[own_bucket(i)].words[place % length] = padding(place % length);
            }
        }
        __syncwarp();
        send(all);
    }

private:
    static constexpr uint32_t own_buckets = (D::buckets + threads - 1) / threads;
    static_assert(D::buckets % threads == 0 || (D::buckets < threads && D::buckets % warp_size == 0));

    /// One for each of the thread's buckets.
    using Flags = std::array<bool, own_buckets>;

    ADIT_DEVICE static bool is_owner() { return threads <= D::buckets || threadIdx.x < D::buckets; }
    ADIT_DEVICE static uint32_t own_bucket(uint32_t i) { return i * threads + threadIdx.x; }

    /// Gives the count before. It has no branch, which costs more around an atomic step than the step does.
    ADIT_DEVICE uint32_t count(uint32_t bucket, uint32_t real) {
        auto* words = reinterpret_cast<uint32_t*>(shared_.counts);
        if constexpr (sizeof(Count) == sizeof(uint32_t)) return atomicAdd(words + bucket, real);
        // Nothing is added in the lane's own bank, where it meets the fewest others.
        const uint32_t word =
            real != 0 ? bucket / 2 : threadIdx.x % (D::buckets / 2 < warp_size ? D::buckets / 2 : warp_size);
        return turn_right(atomicAdd(words + word, turn_right(real, 16 * bucket)), 16 * bucket) & 0xffff;
    }

    /// Gives whether one of the thread's buckets has more than another line of edges waiting.
    ADIT_DEVICE bool send_full() {
        if (!is_owner()) return false;
        Flags is_full{};
        bool has_crowd = false;
        ADIT_UNROLL
        for (uint32_t i = 0; i < own_buckets; ++i) {
            const uint32_t entered = shared_.counts[own_bucket(i)];
            is_full[i] = entered >= length;
            has_crowd |= entered > 2 * length;
            if (is_full[i]) shared_.counts[own_bucket(i)] = entered - length;
        }
        send(is_full);
        ADIT_UNROLL
        for (uint32_t i = 0; i < own_buckets; ++i) {
            if (is_full[i]) reserved_[i] = atomicAdd(to_.d_sizes + own_bucket(i), 1);
        }
        return has_crowd;
    }

    /// For a whole warp. A team of lanes writes the lines of its members, one after another.
    ADIT_DEVICE void send(const Flags& is_due) const {
        constexpr uint32_t team = length / 2;
        const uint32_t piece = threadIdx.x % team;
        std::array<uint32_t, own_buckets> due;
        std::array<uint32_t, own_buckets> first_piece;
        uint32_t any = 0;
        ADIT_UNROLL
        for (uint32_t i = 0; i < own_buckets; ++i) {
            first_piece[i] = to_.line_number(own_bucket(i), reserved_[i]) * D::line_pieces;
            due[i] = __ballot_sync(all_lanes, is_due[i] && reserved_[i] < to_.max_lines()) >>
                         (lane_number() - piece) &
                     ((1U << team) - 1);
            any |= due[i];
        }
        const uint4* pieces = reinterpret_cast<const uint4*>(shared_.lines + threadIdx.x - piece) +
                              (piece < D::line_pieces ? piece : 0);
        ADIT_ROLLED
        while (__any_sync(all_lanes, any != 0)) {
            any = 0;
            std::array<uint4, own_buckets> loaded;
            std::array<uint32_t, own_buckets> to;
            std::array<bool, own_buckets> writes{};
            ADIT_UNROLL
            for (uint32_t i = 0; i < own_buckets; ++i) {
                const uint32_t member = 31 - __clz(static_cast<int>(due[i] | 1));
                to[i] = __shfl_sync(all_lanes, first_piece[i], member, team) + piece;
                writes[i] = due[i] != 0 && piece < D::line_pieces;
                loaded[i] = pieces[(i * threads + member) * D::line_pieces];
                due[i] &= ~(1U << member);
            }
            ADIT_UNROLL
            for (uint32_t i = 0; i < own_buckets; ++i) {
                if (writes[i]) __stcg(to_.d_pieces + to[i], loaded[i]);
                any |= due[i];
            }
        }
    }

    Buckets<D> to_;
    Shared& shared_;
    std::array<uint32_t, own_buckets> reserved_{};  ///< The next line of each of the thread's buckets.
};

}  // namespace adit::kernels::cuckaroo
