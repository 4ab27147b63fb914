#include "worker/dataset_setup.hpp"

#include <random>
#include <thread>

#include "platform/format.hpp"

namespace adit::worker {
namespace {

constexpr uint32_t sampled_items = 256;
constexpr uint32_t trial_nonces = 8;
constexpr Duration asking_period = std::chrono::milliseconds(25);

uint32_t height_of(const Work& work) {
    return pow::dag::Input::unpacked(work.header).height;
}

}  // namespace

DagReference::DagReference(const pow::dag::Rule& rule, const pow::dag::Epoch& epoch,
                           platform::SharedBytes light_cache)
    : rule_(rule),
      light_cache_(std::move(light_cache)),
      dataset_(*light_cache_, epoch.pages(), rule.parents) {}

pow::dag::Proof DagReference::prove(const Work& work, uint32_t nonce) const {
    return pow::dag::prove(rule_, dataset_, pow::dag::Input::unpacked(work.header).with_lower_nonce(nonce));
}

DatasetSetup::DatasetSetup(const algo::Algorithm& algorithm, const Work& work, MakeScanner make_scanner,
                           std::function<void(const Report&)> report)
    : algorithm_(algorithm),
      rule_(*algorithm.dag),
      epoch_(rule_.epoch_at(height_of(work))),
      make_scanner_(std::move(make_scanner)),
      report_(std::move(report)) {}

bool DatasetSetup::has_epoch_of(const Work& work) const {
    return rule_.epoch_at(height_of(work)) == epoch_;
}

bool DatasetSetup::is_ready_for(const Work& work) const {
    return has_epoch_of(work) && program_ == program_of(work);
}

uint32_t DatasetSetup::program_of(const Work& work) const {
    return work.program.empty() ? 0 : height_of(work) / rule_.period;
}

void DatasetSetup::advance(const Work& work, std::unique_ptr<kernels::Scanner>& scanner) {
    if (!reference_) {
        const auto cache =
            await(work.light_cache, formatted("waiting for the light cache of epoch {}", epoch_.number));
        if (!cache || !may_build(work)) return;
        report_building();
        reference_ = std::make_shared<DagReference>(rule_, epoch_, cache);
        scanner = make_scanner_(algorithm_, reference_->recipe());
    }
    if (built_ < 1) {
        if (!may_build(work)) return;
        report_building();
        built_ = scanner->dataset()->build_more();
        if (built_ < 1) return;
        check_samples(*scanner->dataset());
    }
    if (!work.program.empty()) {
        const auto code = await(work.program, "waiting for its program");
        if (!code) return;
        scanner->use_program(*code);
    }
    if (!program_) check_hashes(*scanner, work);
    program_ = program_of(work);
}

/// Asks, if it may not.
bool DatasetSetup::may_build(const Work& work) const {
    if (work.may_build || permitted_id_ == work.id) return true;
    report_building(work.id);
    std::this_thread::sleep_for(asking_period);
    return false;
}

void DatasetSetup::report_building(uint64_t asks_to_build) const {
    report_(Preparing{formatted("building the dataset of epoch {}, {:.2f} GiB", epoch_.number,
                                static_cast<double>(epoch_.pages() * pow::dag::page_bytes) / 0x1p30),
                      static_cast<uint32_t>(100 * built_), asks_to_build});
}

platform::SharedBytes DatasetSetup::await(const std::string& path, const std::string& activity) const {
    if (auto bytes = platform::map_if_sealed(path)) return bytes;
    report_(Preparing{activity, 0});
    std::this_thread::sleep_for(asking_period);
    return nullptr;
}

void DatasetSetup::check_samples(const kernels::Dataset& dataset) const {
    const uint32_t items = 2 * epoch_.pages();
    std::mt19937 random{std::random_device{}()};
    for (uint32_t i = 0; i < sampled_items; ++i) {
        const uint32_t number = i == 0 ? items - 1 : static_cast<uint32_t>(random() % items);
        if (dataset.item(number) != reference_->dataset().item(number)) {
            throw kernels::DeviceError(
                formatted("item {} of the dataset that it built is wrong; check its overclock", number),
                false);
        }
    }
}

void DatasetSetup::check_hashes(kernels::Scanner& scanner, const Work& work) const {
    std::vector<std::pair<uint32_t, uint32_t>> by_top_word;
    for (uint32_t nonce = 0; nonce < trial_nonces; ++nonce)
        by_top_word.emplace_back(pow::top_word(reference_->prove(work, nonce).number()), nonce);
    const auto [filter, best] = std::ranges::min(by_top_word);
    scanner.launch({.header = work.header, .count = trial_nonces, .filter = filter});
    if (scanner.collect(kernels::Scanner::short_nap).candidates != std::vector{best}) {
        throw kernels::DeviceError(
            formatted("it gave a wrong answer in a trial of {}; check its overclock", algorithm_.name),
            false);
    }
}

}  // namespace adit::worker
