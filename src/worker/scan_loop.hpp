#pragma once

#include <deque>
#include <functional>

#include "algo/algorithm.hpp"
#include "scanner.hpp"
#include "worker/batch_sizer.hpp"
#include "worker/dataset_setup.hpp"
#include "worker/solution_judge.hpp"

namespace adit::worker {

/// The one scan loop, for every algorithm and backend: it cuts work into batches, keeps the device busy,
/// and has the plain reference judge every candidate. A solver's batch is one nonce.
class ScanLoop {
public:
    struct Dependencies {
        DatasetSetup::MakeScanner make_scanner;
        std::function<std::unique_ptr<kernels::Solver>(const algo::Algorithm&)> make_solver;
        std::function<void(const Report&)> report;
        /// Hands over any commands that have come, just before each launch.
        std::function<void()> poll_commands;
        std::function<Instant()> now;
    };

    /// With `fixed_batch`, batches have that size where the scanner can take it, however long they last.
    explicit ScanLoop(Dependencies dependencies, std::optional<uint32_t> fixed_batch = {})
        : dependencies_(std::move(dependencies)), fixed_batch_(fixed_batch) {}

    void handle(const Command& command);

    bool busy() const { return !queue_.empty() || !in_flight_.empty(); }

    /// Waits for one batch, or takes a step towards a dataset. Throws a DeviceError when the device fails.
    void step();

private:
    /// Work stays alive while it is queued or has batches in flight.
    struct Search {
        Work work;
        const algo::Algorithm& algorithm;
        uint64_t launched = 0;
    };
    struct Launched {
        std::shared_ptr<Search> search;
        kernels::Batch batch;
        std::shared_ptr<const DagReference> reference;
    };

    using Result = std::variant<kernels::BatchResult, kernels::SolverResult>;

    size_t wanted_in_flight() const;
    Duration nap() const;
    void launch_batches();
    bool is_loaded_for(const Search& search) const;
    bool is_ready_for(const Search& search) const;
    void get_ready(const Search& search);
    void load(const Search& search);
    void size_batches();
    void got_wrong_result();
    kernels::Batch next_batch(const Search& search) const;
    void judge(const Launched& launched, kernels::BatchResult result);
    void judge(const Launched& launched, kernels::SolverResult result);
    void report_progress();
    void report_if_done(const std::shared_ptr<Search>& search) const;

    Dependencies dependencies_;
    std::optional<uint32_t> fixed_batch_;
    const algo::Algorithm* algorithm_ = nullptr;  ///< Null while what is loaded is not to be used again.
    std::unique_ptr<DatasetSetup> dataset_setup_;
    std::optional<Instant> rebuilt_at_;
    std::unique_ptr<kernels::Scanner> scanner_;  ///< One of these two is loaded.
    std::unique_ptr<kernels::Solver> solver_;
    SolutionJudge solution_judge_;
    BatchSizer sizer_{1, 1};
    std::deque<std::shared_ptr<Search>> queue_;
    std::deque<Launched> in_flight_;
    bool job_is_new_ = false;
    Progress progress_;
    Instant reported_at_;
};

}  // namespace adit::worker
