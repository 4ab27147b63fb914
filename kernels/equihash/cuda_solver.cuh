// The host's side of the solver: orders go into a ring, and reports come back in their order.
#pragma once

#include <thread>

#include "equihash/schedule.cuh"

namespace adit::kernels::equihash {

template <class Choice>
class CudaSolver final : public Solver {
    using D = Design<Choice>;

public:
    static constexpr Backend backend = Backend::cuda;

    explicit CudaSolver(const ScannerOptions& options)
        : schedule_(workspace_, orders_.get(), stream_.get(), options) {}

    /// Kernels that are still in flight would write to freed memory.
    ~CudaSolver() override { cudaStreamSynchronize(stream_.get()); }

    size_t memory_bytes() const override { return workspace_.bytes(); }

    void launch(const Puzzle& puzzle) override {
        if (launched_ - collected_ == max_in_flight) throw std::logic_error("too many puzzles in flight");
        const Slot& slot = slots_[launched_ % slots_.size()];
        (*orders_)[launched_ % max_in_flight] = order_for(puzzle, slot.report.get());
        schedule_.take_next_order();
        ++launched_;
        mark_solved();
    }

    SolverResult collect(std::chrono::nanoseconds nap) override {
        if (launched_ == collected_) throw std::logic_error("no puzzle in flight");
        if (collected_ == marked_) {
            schedule_.solve_unsolved();
            mark_solved();
        }
        const Slot& slot = slots_[collected_++ % slots_.size()];
        cudaError_t state = cudaSuccess;
        while ((state = cudaEventQuery(slot.done.get())) == cudaErrorNotReady)
            std::this_thread::sleep_for(nap);
        check(state, "finish a puzzle");

        const Report<D>& report = *slot.report;
        SolverResult result{.solutions = {}, .dropped = report.dropped};
        for (uint32_t i = 0; i < smaller(report.count, Report<D>::max_solutions); ++i) {
            const auto* bytes = reinterpret_cast<const uint8_t*>(report.solutions[i]);
            std::vector<uint8_t> solution(bytes, bytes + D::solution_bytes);
            // Where records are equal, recovery can take two candidates to the same tree.
            if (std::count(result.solutions.begin(), result.solutions.end(), solution) == 0)
                result.solutions.push_back(std::move(solution));
        }
        return result;
    }

private:
    struct Slot {
        Event done = make_event();
        PinnedMemory<Report<D>> report = allocate_pinned<Report<D>>();
    };

    void mark_solved() {
        if (marked_ == launched_ - size_t{schedule_.has_unsolved()}) return;
        check(cudaEventRecord(slots_[marked_++ % slots_.size()].done.get(), stream_.get()),
              "mark a puzzle's end");
    }

    Workspace<D> workspace_;
    std::array<Slot, max_in_flight> slots_;
    PinnedMemory<Orders> orders_ = allocate_pinned<Orders>();
    Stream stream_ = make_stream();
    Schedule<D> schedule_;
    size_t launched_ = 0;
    size_t marked_ = 0;  ///< Those whose last kernel is on the stream.
    size_t collected_ = 0;
};

}  // namespace adit::kernels::equihash
