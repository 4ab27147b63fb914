#include "worker/scan_loop.hpp"

#include <utility>

namespace adit::worker {
namespace {

constexpr Duration longest_nap = std::chrono::milliseconds(20);
constexpr Duration deep_queue_pace_window = 8 * longest_nap;

/// The end of a long batch is watched for closely. Few such batches make up a rate, and after a cancel the
/// card has nothing else to do.
constexpr Duration long_batch = 5 * longest_nap;
constexpr Duration closing_nap = std::chrono::milliseconds(2);

constexpr Duration progress_period = std::chrono::milliseconds(100);

/// Candidates to expect of a batch at most. When mining, the reference has to keep up with the card; an
/// exhaustive search only has to stay clear of the end of the engine's list.
constexpr double mining_candidates = 32;
constexpr double exhaustive_candidates = 128;

/// A card that goes on erring is the watchdog's case, and would otherwise do little else.
constexpr Duration between_rebuilds = std::chrono::minutes(10);

constexpr double filter_range = 4294967296.0;

/// The filter that lets so many candidates through from so many nonces.
uint32_t filter_for(double candidates, double nonces) {
    return static_cast<uint32_t>(std::clamp(candidates / nonces * filter_range - 1, 0.0, filter_range - 1));
}

}  // namespace

void ScanLoop::handle(const Command& command) {
    if (const auto* work = std::get_if<Work>(&command)) {
        queue_.push_back(std::make_shared<Search>(*work));
        return;
    }
    if (const auto* permission = std::get_if<BuildDataset>(&command)) {
        if (setup_) setup_->permit(*permission);
        return;
    }
    for (const auto& search : queue_) report_if_done(search);
    queue_.clear();
    job_is_new_ = true;
    for (Launched& launched : in_flight_) launched.is_dropped = true;
    if (!std::get<DropWork>(command).spares_oldest_batch) cancel_batches();
}

/// An engine cancels all that it has, so it is left alone once it has live work too.
void ScanLoop::cancel_batches() {
    if (in_flight_.empty() || !in_flight_.back().is_dropped || in_flight_.back().is_cancelled) return;
    setup_->engine().cancel();
    for (Launched& launched : in_flight_) launched.is_cancelled = true;
}

Duration ScanLoop::step() {
    if (in_flight_.empty() && !queue_.empty() && !is_ready_for(*queue_.front()))
        return get_ready(*queue_.front());
    launch_batches();
    if (in_flight_.empty()) return {};
    std::optional<kernels::BatchResult> result = setup_->engine().poll();
    if (!result) return nap();

    const Launched launched = std::move(in_flight_.front());
    in_flight_.pop_front();
    progress_.at = collected_at_ = dependencies_.now();
    // A batch that was cut short says nothing about the pace.
    if (launched.is_cancelled && result->work == 0) sizer_.went_idle();
    sizer_.finished(launched.batch.count, progress_.at);

    // The card gets its next batch before the host spends time on this one.
    cancel_batches();
    dependencies_.poll_commands();
    launch_batches();

    judge(launched, *std::move(result));
    if (in_flight_.empty()) sizer_.went_idle();
    if (in_flight_.empty() || progress_.at - reported_at_ >= progress_period) report_progress();
    report_if_done(launched.search);
    return {};
}

Duration ScanLoop::get_ready(const Search& search) {
    if (std::exchange(needs_rebuild_, false)) setup_.reset();
    if (!setup_ || !setup_->serves(search)) {
        // A new setup takes no card memory before its first step, when the old one has given its own back.
        auto next = std::make_unique<EngineSetup>(
            search,
            EngineSetup::Dependencies{dependencies_.make_engine, dependencies_.report, dependencies_.now});
        if (setup_) next->inherit(*setup_);
        setup_ = std::move(next);
    }
    const bool was_used = setup_->has_passed_trial();
    const Duration wait = setup_->advance(search);
    if (!was_used && setup_->has_passed_trial()) size_batches();
    return wait;
}

void ScanLoop::size_batches() {
    const kernels::Engine& engine = setup_->engine();
    const uint32_t most = std::min(fixed_batch_.value_or(UINT32_MAX), engine.max_batch());
    const bool is_deep = engine.queue_depth().most > kernels::Engine::QueueDepth{}.most;
    sizer_ = BatchSizer(fixed_batch_ ? most : engine.min_batch(), most,
                        is_deep ? deep_queue_pace_window : Duration{});
}

/// Of batches that are too short, as many as take the time of two full ones.
size_t ScanLoop::wanted_in_flight() const {
    const auto [least, most] = setup_->engine().queue_depth();
    const double fitting = 2 * BatchSizer::batch_seconds * sizer_.nonces_per_second() / sizer_.size();
    return std::clamp(static_cast<size_t>(fitting), least, most);
}

/// Short enough that the last batch in flight is still running when the end of the first is noticed.
Duration ScanLoop::nap() const {
    const Launched& oldest = in_flight_.front();
    if (const Duration usual = sizer_.time_for(oldest.batch.count); usual >= long_batch) {
        const bool is_closing = dependencies_.now() + longest_nap > collected_at_ + usual * 95 / 100;
        if (is_closing || oldest.is_cancelled) return closing_nap;
    }
    const uint32_t shorter = std::min(in_flight_.front().batch.count, in_flight_.back().batch.count);
    const size_t ending_together = setup_->engine().queue_depth().least - 1;
    const auto behind_first =
        static_cast<uint32_t>(std::max(in_flight_.size(), ending_together + 1) - ending_together);
    return std::clamp<Duration>(sizer_.time_for(behind_first * shorter) * 6 / 10, EngineSetup::short_nap,
                                longest_nap);
}

void ScanLoop::launch_batches() {
    while (!queue_.empty() && is_ready_for(*queue_.front()) && in_flight_.size() < wanted_in_flight()) {
        Search& search = *queue_.front();
        const kernels::Batch batch = next_batch(search);
        setup_->engine().launch(batch);
        job_is_new_ = false;
        in_flight_.push_back({queue_.front(), batch});
        search.launched += batch.count;
        if (search.launched == search.work.count) queue_.pop_front();
    }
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
    return {.input = work.input,
            .first_nonce = static_cast<uint32_t>(work.first_nonce + search.launched),
            .count = static_cast<uint32_t>(count),
            .filter = filter,
            .exhaustive = work.exhaustive};
}

void ScanLoop::judge(const Launched& launched, kernels::BatchResult result) {
    const Search& search = *launched.search;
    const uint64_t wrong_before = progress_.wrong;
    for (const Found& share :
         judge_.judge({search.algorithm, setup_->verifier(), search.work, launched.batch}, std::move(result),
                      progress_))
        dependencies_.report(share);

    // The likeliest cause of a wrong result is a dataset that has gone bad in card memory.
    if (progress_.wrong == wrong_before || !setup_->has_dataset()) return;
    if (rebuilt_at_ && progress_.at - *rebuilt_at_ < between_rebuilds) return;
    rebuilt_at_ = progress_.at;
    needs_rebuild_ = true;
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
