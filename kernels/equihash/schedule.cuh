// When each kernel runs. Hashing is all arithmetic, and the rounds wait for the card's memory, so one puzzle
// is hashed on a part of the card while the puzzle before has its rounds on the rest.
#pragma once

#include "cuda/graph.cuh"
#include "equihash/pipeline.cuh"
#include "equihash/start.cuh"

namespace adit::kernels::equihash {

/// Each call costs the host one launch.
template <class D>
class Schedule {
public:
    Schedule(const Workspace<D>& workspace, const Orders* orders, cudaStream_t stream,
             const EngineOptions& options)
        : workspace_(workspace), orders_(orders), stream_(stream) {
        for (const Side<D>& side : workspace.sides) pipelines_.emplace_back(side, options);
        for (size_t side = 0; side < pipelines_.size(); ++side) {
            alone_.emplace_back(stream, [&] {
                start(stream, side);
                pipelines_[side].hash(stream);
                if (!overlaps()) solve(side);
            });
            if (!overlaps()) break;
            overlapped_.emplace_back(stream, [&] { hash_beside_the_other(side); });
            solving_.emplace_back(stream, [&] { solve(side); });
        }
    }

    /// Whether the last puzzle is left at its hashes, for the next call to solve.
    bool has_unsolved() const { return has_unsolved_; }

    void take_next_order() {
        side_ = (side_ + 1) % pipelines_.size();
        (has_unsolved_ ? overlapped_ : alone_)[side_](stream_);
        has_unsolved_ = overlaps();
    }

    void solve_unsolved() {
        solving_[side_](stream_);
        has_unsolved_ = false;
    }

private:
    bool overlaps() const { return pipelines_.size() == 2; }

    void start(cudaStream_t stream, size_t side) const {
        start_next_puzzle(stream, orders_, workspace_.d_next_order, workspace_.sides[side].d_state);
    }

    void solve(size_t side) const {
        pipelines_[side].pair_up(stream_);
        pipelines_[side].recover(stream_);
    }

    void make_wait(cudaStream_t waiting, cudaStream_t awaited) const {
        check(cudaEventRecord(mark_.get(), awaited), "order launches");
        check(cudaStreamWaitEvent(waiting, mark_.get(), 0), "order launches");
    }

    /// Whichever of the two ends first gives its multiprocessors to the other, so the parts need not suit
    /// the card exactly. Recovery mostly waits, and needs few.
    void hash_beside_the_other(size_t side) const {
        const Pipeline<D>& newer = pipelines_[side];
        const Pipeline<D>& older = pipelines_[1 - side];
        make_wait(hashing_.get(), stream_);
        start(hashing_.get(), side);
        make_wait(late_hashing_.get(), hashing_.get());
        newer.hash(hashing_.get(), D::hashing_percent);

        older.pair_up(stream_, 100 - D::hashing_percent);
        make_wait(late_hashing_.get(), stream_);
        newer.hash(late_hashing_.get(), 100 - D::hashing_percent - D::recovery_percent);
        older.recover(stream_);
        make_wait(stream_, hashing_.get());
        make_wait(stream_, late_hashing_.get());
    }

    const Workspace<D>& workspace_;
    const Orders* orders_;
    cudaStream_t stream_;
    Stream hashing_ = make_stream();  ///< These three serve only to record the graphs' branches.
    Stream late_hashing_ = make_stream();
    Event mark_ = make_event();
    std::vector<Pipeline<D>> pipelines_;  ///< These four have one for each side.
    std::vector<Graph> alone_;
    std::vector<Graph> overlapped_;
    std::vector<Graph> solving_;
    size_t side_ = 0;
    bool has_unsolved_ = false;
};

}  // namespace adit::kernels::equihash
