#include "worker/scan_loop.hpp"

#include <utility>

#include "pow/equihash/header.hpp"
#include "pow/header.hpp"

namespace adit::worker {
namespace {

constexpr Duration longest_nap = std::chrono::milliseconds(20);
constexpr Duration solver_pace_window = 8 * longest_nap;
constexpr Duration progress_period = std::chrono::milliseconds(100);

/// Candidates to expect of a batch at most. When mining, the reference has to keep up with the card; an
/// exhaustive search only has to stay clear of the end of the scanner's list.
constexpr double mining_candidates = 32;
constexpr double exhaustive_candidates = 128;

/// A card that goes on erring is the watchdog's case, and would otherwise do little else.
constexpr Duration between_rebuilds = std::chrono::minutes(10);

constexpr double filter_range = 4294967296.0;

/// The filter that lets so many candidates through from so many nonces.
uint32_t filter_for(double candidates, double nonces) {
    return static_cast<uint32_t>(std::clamp(candidates / nonces * filter_range - 1, 0.0, filter_range - 1));
}

/// A scanner that misses a real block's nonce would mine on in silence, so it is tried first.
void check_known_answer(kernels::Scanner& scanner, const algo::Algorithm& algorithm) {
    const pow::Bytes header = *pow::from_hex(algorithm.known_header);
    const uint32_t nonce = pow::nonce_of(header);
    scanner.launch({.header = header,
                    .first_nonce = nonce - 40,
                    .count = 64,
                    .filter = pow::top_word(algorithm.hash(header)),
                    .exhaustive = true});
    if (scanner.collect(kernels::Scanner::short_nap).candidates != std::vector{nonce}) {
        throw kernels::DeviceError("it gave a wrong answer for a known " + std::string(algorithm.name) +
                                       " block; check its overclock",
                                   false);
    }
}

}  // namespace

void ScanLoop::handle(const Command& command) {
    if (const auto* work = std::get_if<Work>(&command)) {
        queue_.push_back(std::make_shared<Search>(Search{*work, algo::find_algorithm(work->algorithm)}));
        return;
    }
    if (const auto* permission = std::get_if<BuildDataset>(&command)) {
        if (dataset_setup_) dataset_setup_->permit(*permission);
        return;
    }
    for (const auto& search : queue_) report_if_done(search);
    queue_.clear();
    job_is_new_ = true;
}

void ScanLoop::step() {
    if (in_flight_.empty() && !queue_.empty()) get_ready(*queue_.front());
    launch_batches();
    if (in_flight_.empty()) return dependencies_.poll_commands();

    Result result = solver_ ? Result(solver_->collect(nap())) : Result(scanner_->collect(nap()));
    const Launched launched = std::move(in_flight_.front());
    in_flight_.pop_front();
    progress_.at = dependencies_.now();
    sizer_.finished(launched.batch.count, progress_.at);

    // The card gets its next batch before the host spends time on this one.
    dependencies_.poll_commands();
    launch_batches();

    std::visit([&](auto& content) { judge(launched, std::move(content)); }, result);
    if (in_flight_.empty()) sizer_.went_idle();
    if (in_flight_.empty() || progress_.at - reported_at_ >= progress_period) report_progress();
    report_if_done(launched.search);
}

/// Of a solver's nonces, as many as take the time of two full batches.
size_t ScanLoop::wanted_in_flight() const {
    if (!solver_) return kernels::Scanner::max_in_flight;
    const double fitting = 2 * BatchSizer::batch_seconds * sizer_.nonces_per_second();
    return static_cast<size_t>(
        std::clamp<double>(fitting, kernels::Solver::least_in_flight, kernels::Solver::max_in_flight));
}

/// Short enough that the last batch in flight is still running when the end of the first is noticed.
Duration ScanLoop::nap() const {
    const uint32_t shorter = std::min(in_flight_.front().batch.count, in_flight_.back().batch.count);
    const size_t ending_together = solver_ ? kernels::Solver::least_in_flight - 1 : 1;
    const auto behind_first =
        static_cast<uint32_t>(std::max(in_flight_.size(), ending_together + 1) - ending_together);
    return std::clamp<Duration>(sizer_.time_for(behind_first * shorter) * 6 / 10, kernels::Scanner::short_nap,
                                longest_nap);
}

void ScanLoop::launch_batches() {
    while (!queue_.empty() && in_flight_.size() < wanted_in_flight() && is_ready_for(*queue_.front())) {
        Search& search = *queue_.front();
        const kernels::Batch batch = next_batch(search);
        if (solver_) {
            solver_->launch({pow::equihash::with_tail(search.work.header, batch.first_nonce),
                             search.work.personalization});
        } else {
            scanner_->launch(batch);
        }
        job_is_new_ = false;
        in_flight_.push_back({queue_.front(), batch, dataset_setup_ ? dataset_setup_->reference() : nullptr});
        search.launched += batch.count;
        if (search.launched == search.work.count) queue_.pop_front();
    }
}

bool ScanLoop::is_loaded_for(const Search& search) const {
    return algorithm_ == &search.algorithm && (!dataset_setup_ || dataset_setup_->has_epoch_of(search.work));
}

bool ScanLoop::is_ready_for(const Search& search) const {
    return is_loaded_for(search) && (!dataset_setup_ || dataset_setup_->is_ready_for(search.work));
}

void ScanLoop::get_ready(const Search& search) {
    if (!is_loaded_for(search)) load(search);
    if (is_ready_for(search)) return;
    const bool was_used = dataset_setup_->has_been_ready();
    dataset_setup_->advance(search.work, scanner_);
    if (!was_used && is_ready_for(search)) size_batches();
}

void ScanLoop::load(const Search& search) {
    const algo::Algorithm& algorithm = search.algorithm;
    // Their card memory may be needed for the next.
    scanner_.reset();
    solver_.reset();
    dataset_setup_.reset();
    algorithm_ = &algorithm;
    if (algorithm.dag != nullptr) {
        dataset_setup_ = std::make_unique<DatasetSetup>(algorithm, search.work, dependencies_.make_scanner,
                                                        dependencies_.report);
    } else if (algorithm.is_equihash()) {
        solver_ = dependencies_.make_solver(algorithm);
        try_out(*solver_, *algorithm.puzzle);
        sizer_ = BatchSizer(1, 1, solver_pace_window);
    } else {
        scanner_ = dependencies_.make_scanner(algorithm, {});
        check_known_answer(*scanner_, algorithm);
        size_batches();
    }
}

void ScanLoop::size_batches() {
    const uint32_t most = std::min(fixed_batch_.value_or(UINT32_MAX), scanner_->max_batch());
    sizer_ = BatchSizer(fixed_batch_ ? most : scanner_->min_batch(), most);
}

kernels::Batch ScanLoop::next_batch(const Search& search) const {
    const Work& work = search.work;
    uint32_t filter = std::max(pow::top_word(work.target.bytes()),
                               filter_for(work.proofs_per_second, sizer_.nonces_per_second()));
    uint64_t count =
        std::min<uint64_t>(job_is_new_ ? sizer_.short_size() : sizer_.size(), work.count - search.launched);
    if (work.exhaustive) {
        count = std::min(count, static_cast<uint64_t>(exhaustive_candidates * filter_range / (filter + 1.0)));
    } else {
        // On a target that is far too easy, this keeps the best hashes.
        filter = std::min(filter, filter_for(mining_candidates, static_cast<double>(count)));
    }
    return {.header = work.header,
            .first_nonce = static_cast<uint32_t>(work.first_nonce + search.launched),
            .count = static_cast<uint32_t>(count),
            .filter = filter,
            .exhaustive = work.exhaustive};
}

void ScanLoop::judge(const Launched& launched, kernels::BatchResult result) {
    const Work& work = launched.search->work;
    const kernels::Batch& batch = launched.batch;
    if (result.overflowed)
        throw kernels::DeviceError("it reported far more results than there can be; check its overclock",
                                   false);

    progress_.hashes += result.hashes;
    std::ranges::sort(result.candidates);
    std::optional<uint32_t> previous;
    for (const uint32_t nonce : result.candidates) {
        Found found{work.id, nonce};
        if (launched.reference) {
            const pow::dag::Proof proof = launched.reference->prove(work, nonce);
            found.hash = proof.number();
            pow::append(found.solution, proof.mix);
        } else {
            found.hash = launched.search->algorithm.hash(pow::with_nonce(work.header, nonce));
        }
        const bool repeated = std::exchange(previous, nonce) == nonce;
        if (repeated || nonce - batch.first_nonce >= batch.count ||
            pow::top_word(found.hash) > batch.filter) {
            got_wrong_result();
            continue;
        }
        ++progress_.verified;
        if (work.target.is_met_by(found.hash)) dependencies_.report(found);
    }
}

/// The likeliest cause is a dataset that has gone bad in card memory.
void ScanLoop::got_wrong_result() {
    ++progress_.wrong;
    if (!dataset_setup_ || (rebuilt_at_ && progress_.at - *rebuilt_at_ < between_rebuilds)) return;
    rebuilt_at_ = progress_.at;
    algorithm_ = nullptr;
}

void ScanLoop::judge(const Launched& launched, kernels::SolverResult result) {
    for (const Found& share : solution_judge_.judge(*launched.search->algorithm.puzzle, launched.search->work,
                                                    launched.batch.first_nonce, std::move(result), progress_))
        dependencies_.report(share);
}

void ScanLoop::report_progress() {
    reported_at_ = progress_.at;
    progress_.batch = sizer_.size();
    dependencies_.report(std::exchange(progress_, {}));
}

/// For a search that is about to be let go of. Its last holder is the one to say so.
void ScanLoop::report_if_done(const std::shared_ptr<Search>& search) const {
    if (search.use_count() == 1) dependencies_.report(Done{search->work.id});
}

}  // namespace adit::worker
