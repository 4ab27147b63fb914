#pragma once

#include <functional>

#include "platform/sealed_file.hpp"
#include "worker/race.hpp"
#include "worker/trial.hpp"
#include "worker/variant_selection.hpp"

namespace adit::worker {

/// Work, with what it asks of an engine.
struct Search {
    explicit Search(Work given)
        : work(std::move(given)), algorithm(algo::find(work.algorithm)), needs(algorithm.needs(work.input)) {}

    Work work;
    const algo::Algorithm& algorithm;
    algo::Needs needs;
    uint64_t launched = 0;  ///< Nonces.
};

/// Owns the engine for one algorithm and dataset, and brings it to where it can take a search: resources, the
/// dataset, its spot checks, a trial of each variant, and the choice among them. It goes in short steps, so
/// that the worker stays responsive and is never taken for stalled. Datasets that last one block share an
/// engine, which has one trial, and each of them has its spot checks.
class EngineSetup {
public:
    /// For when a batch is awaited and the device's pace is not known.
    static constexpr Duration short_nap = std::chrono::microseconds(200);

    struct Dependencies {
        std::function<std::unique_ptr<kernels::Engine>(const algo::Algorithm&)> make_engine;
        std::function<void(const Report&)> report;
        std::function<Instant()> now;
    };

    EngineSetup(const Search& first, Dependencies dependencies)
        : algorithm_(first.algorithm),
          dataset_(first.needs.dataset),
          dependencies_(std::move(dependencies)) {}

    /// Takes its engine, if that has a finished dataset which both share. The trial is still to come.
    void inherit(EngineSetup& before);

    bool serves(const Search& search) const;
    bool is_ready_for(const Search& search) const {
        return is_prepared_ && has_passed_trial_ && has_setup_of(search);
    }
    bool has_passed_trial() const { return has_passed_trial_; }
    bool has_dataset() const { return dataset_.has_value(); }

    void permit(const BuildDataset& permission) { permitted_id_ = permission.work_id; }

    /// One step for a search that it serves, with no batch in flight. Returns the time to wait before the
    /// next. Throws a DeviceError if no variant of the engine proves right.
    Duration advance(const Search& search);

    // Once it has been ready:
    kernels::Engine& engine() const { return *engine_; }
    /// Made on first use, when the card already has its next batches.
    const algo::Verifier& verifier();

private:
    struct Resource {
        std::string id;
        platform::SharedBytes bytes;
    };

    static bool lasts_one_block(const std::optional<algo::DatasetInfo>& dataset) {
        return dataset && dataset->lasts_one_block;
    }

    bool has_setup_of(const Search& search) const;
    bool take_setup_of(const Search& search);
    bool may_build(const Work& work) const;
    /// Whether it is only going on to another block's dataset.
    bool is_routine() const { return has_passed_trial_ && lasts_one_block(dataset_); }
    Duration prepare(const Search& search);
    void watch_build(double done);
    void check_dataset();
    Duration run_trial(const Work& work);
    void go_to_next_variant(const Work& work);
    Duration run_race();
    void choose(size_t variant, const std::string& figures);
    void report_progress(uint64_t asks_to_build = 0);
    void report_timing(size_t variant);
    void report(const Preparing& preparing);
    void report_unfit(size_t variant, const std::string& reason) const;

    const algo::Algorithm& algorithm_;
    std::optional<algo::DatasetInfo> dataset_;
    Dependencies dependencies_;

    std::vector<Resource> resources_;
    std::optional<kernels::Setup> setup_;
    std::unique_ptr<algo::Verifier> verifier_;
    std::unique_ptr<kernels::Engine> engine_;
    std::optional<Trial> trial_;
    std::optional<VariantSelection> selection_;
    std::optional<Race> race_;
    bool is_prepared_ = false;  ///< For `setup_`.
    bool has_built_dataset_ = false;
    bool has_passed_trial_ = false;

    std::optional<uint64_t> permitted_id_;
    double done_ = 0;
    Instant stepped_at_;
    Duration standstill_{};
    uint32_t percent_ = 0;
    Preparing last_report_;
    Instant reported_at_;
};

}  // namespace adit::worker
