#pragma once

#include <functional>

#include "algo/algorithm.hpp"
#include "platform/sealed_file.hpp"
#include "pow/dag/hashes.hpp"
#include "scanner.hpp"
#include "worker/messages.hpp"

namespace adit::worker {

/// The judge of one epoch's candidates.
class DagReference {
public:
    DagReference(const pow::dag::Rule& rule, const pow::dag::Epoch& epoch, platform::SharedBytes light_cache);

    pow::dag::Proof prove(const Work& work, uint32_t nonce) const;
    const pow::dag::Dataset& dataset() const { return dataset_; }
    kernels::DatasetRecipe recipe() const { return {*light_cache_, dataset_.pages(), rule_.parents}; }

private:
    const pow::dag::Rule& rule_;
    platform::SharedBytes light_cache_;
    pow::dag::Dataset dataset_;
};

/// Brings a scanner to where it can take KawPow or Etchash work. It goes in short steps, so that the worker
/// stays responsive and is never taken for stalled.
class DatasetSetup {
public:
    using MakeScanner = std::function<std::unique_ptr<kernels::Scanner>(const algo::Algorithm&,
                                                                        const kernels::DatasetRecipe&)>;

    /// For one algorithm, and the epoch of this work.
    DatasetSetup(const algo::Algorithm& algorithm, const Work& work, MakeScanner make_scanner,
                 std::function<void(const Report&)> report);

    bool has_epoch_of(const Work& work) const;
    bool is_ready_for(const Work& work) const;
    bool has_been_ready() const { return program_.has_value(); }

    void permit(const BuildDataset& permission) { permitted_id_ = permission.work_id; }

    /// One step. `scanner` starts empty, and has nothing in flight. Throws a DeviceError if it proves wrong.
    void advance(const Work& work, std::unique_ptr<kernels::Scanner>& scanner);

    /// Null until the light cache has come.
    const std::shared_ptr<const DagReference>& reference() const { return reference_; }

private:
    uint32_t program_of(const Work& work) const;
    bool may_build(const Work& work) const;
    void report_building(uint64_t asks_to_build = 0) const;
    platform::SharedBytes await(const std::string& path, const std::string& activity) const;
    void check_samples(const kernels::Dataset& dataset) const;
    void check_hashes(kernels::Scanner& scanner, const Work& work) const;

    const algo::Algorithm& algorithm_;
    const pow::dag::Rule& rule_;
    pow::dag::Epoch epoch_;
    MakeScanner make_scanner_;
    std::function<void(const Report&)> report_;

    std::shared_ptr<const DagReference> reference_;
    std::optional<uint64_t> permitted_id_;
    double built_ = 0;
    std::optional<uint32_t> program_;
};

}  // namespace adit::worker
