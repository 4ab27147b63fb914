#include "worker/engine_setup.hpp"

#include <utility>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::worker {
namespace {

constexpr uint32_t sampled_items = 256;
/// The card is idle meanwhile, at every block.
constexpr uint32_t routinely_sampled_items = 32;
constexpr Duration asking_period = std::chrono::milliseconds(25);
constexpr Duration building_nap = std::chrono::milliseconds(1);
constexpr Duration compiling_nap = std::chrono::milliseconds(10);
constexpr Duration longest_silence = std::chrono::milliseconds(100);
constexpr Duration longest_standstill = std::chrono::minutes(2);

}  // namespace

void EngineSetup::inherit(EngineSetup& before) {
    if (!dataset_ || !dataset_->is_shared || dataset_ != before.dataset_) return;
    if (!before.has_built_dataset_ || !before.has_passed_trial_) return;
    engine_ = std::move(before.engine_);
    resources_ = before.resources_;
    has_built_dataset_ = true;
}

bool EngineSetup::serves(const Search& search) const {
    const std::optional<algo::DatasetInfo>& wanted = search.needs.dataset;
    return &search.algorithm == &algorithm_ &&
           (wanted == dataset_ || (lasts_one_block(wanted) && lasts_one_block(dataset_)));
}

Duration EngineSetup::advance(const Search& search) {
    if (race_) return run_race();
    try {
        return trial_ ? run_trial(search.work) : prepare(search);
    } catch (const kernels::VariantError& error) {
        // A later program can fail too. A new worker then tests the other variants with it.
        if (has_passed_trial_) throw kernels::DeviceError(error.what(), false);
        if (!selection_) throw;
        report_unfit(selection_->current(), error.what());
        selection_->reject(error);
        go_to_next_variant(search.work);
        return {};
    }
}

Duration EngineSetup::prepare(const Search& search) {
    if (!has_setup_of(search) && !take_setup_of(search)) return asking_period;
    if (!may_build(search.work)) {
        report_progress(search.work.id);
        return asking_period;
    }
    if (!engine_) {
        if (dataset_) report_progress();
        engine_ = dependencies_.make_engine(algorithm_);
    }
    if (!selection_) {
        selection_.emplace(engine_->variants(), search.work);
        engine_->use_variant(selection_->current());
    }
    // Before the step, in which a compiler can end the process.
    if (!has_passed_trial_) report_progress();

    const double done = engine_->prepare(*setup_);
    watch_build(done);
    if (done < 1) {
        percent_ = static_cast<uint32_t>(100 * done);
        report_progress();
        return engine_->is_compiling() ? compiling_nap : building_nap;
    }
    percent_ = 0;
    is_prepared_ = true;
    if (dataset_ && !std::exchange(has_built_dataset_, true)) check_dataset();
    if (has_passed_trial_) return {};
    const bool fits_known_answer = setup_->constants.empty() && setup_->resources.empty();
    trial_.emplace(algorithm_, *engine_, verifier(),
                   fits_known_answer ? std::nullopt : std::optional<pow::ByteView>(search.work.input));
    return {};
}

/// Its reports of progress keep the supervisor waiting, so it has to notice a hung card itself. A long gap
/// between two steps is a pause.
void EngineSetup::watch_build(double done) {
    const Instant now = dependencies_.now();
    const Duration gap = std::min<Duration>(now - std::exchange(stepped_at_, now), std::chrono::seconds(1));
    const bool has_gained = std::exchange(done_, done) != done || done == 1 || engine_->is_compiling();
    standstill_ = has_gained ? Duration{} : standstill_ + gap;
    if (standstill_ >= longest_standstill)
        throw kernels::DeviceError(
            "the build of its dataset has stood still for 2 minutes; check its riser and overclock", false);
}

Duration EngineSetup::run_trial(const Work& work) {
    if (!trial_->poll()) return short_nap;
    selection_->pass();
    go_to_next_variant(work);
    return {};
}

void EngineSetup::go_to_next_variant(const Work& work) {
    trial_.reset();
    if (!selection_->is_over()) return engine_->use_variant(selection_->current());
    const std::vector<size_t>& passed = selection_->passed();
    if (passed.size() == 1) return choose(passed.front(), "the only one that is right");
    race_.emplace(*engine_, *setup_, work.input, passed);
}

Duration EngineSetup::run_race() {
    report_timing(race_->running());
    if (!race_->poll(dependencies_.now())) return short_nap;
    std::vector<Race::Result> results = race_->results();
    race_.reset();
    std::vector<std::string> figures;
    for (const Race::Result& result : results) {
        const double rate =
            result.nonces_per_second * (algorithm_.rate_counts_solutions ? algorithm_.hashes_per_nonce() : 1);
        figures.push_back(selection_->name(result.variant) + " " +
                          platform::rate_text(rate, algorithm_.unit));
        if (result.finds_too_few) report_unfit(result.variant, "it finds fewer solutions than another");
    }
    std::erase_if(results, [](const Race::Result& result) { return result.finds_too_few; });
    choose(std::ranges::max(results, {}, &Race::Result::nonces_per_second).variant,
           platform::joined({figures.begin(), figures.end()}));
    return {};
}

void EngineSetup::choose(size_t variant, const std::string& figures) {
    if (selection_->has_compared()) {
        dependencies_.report(Chosen{std::string(algorithm_.kernel), selection_->name(variant), figures});
        is_prepared_ = false;
    }
    engine_->use_variant(variant);
    has_passed_trial_ = true;
}

const algo::Verifier& EngineSetup::verifier() {
    if (!verifier_) verifier_ = algorithm_.verifier(setup_.value());
    return *verifier_;
}

bool EngineSetup::has_setup_of(const Search& search) const {
    return serves(search) && search.needs.dataset == dataset_ && setup_ &&
           setup_->constants == search.needs.constants &&
           std::ranges::equal(resources_, search.work.resources, {}, &Resource::id, &ResourceFile::id);
}

/// False while one of its resources is still being built.
bool EngineSetup::take_setup_of(const Search& search) {
    std::vector<Resource> resources;
    kernels::Setup setup{search.needs.constants, {}};
    for (const ResourceFile& file : search.work.resources) {
        const auto held = std::ranges::find(resources_, file.id, &Resource::id);
        const platform::SharedBytes bytes =
            held != resources_.end() ? held->bytes : platform::map_if_sealed(file.path);
        if (!bytes) {
            dependencies_.report(Preparing{"waiting for " + file.label});
            return false;
        }
        resources.push_back({file.id, bytes});
        setup.resources.push_back(*bytes);
    }
    verifier_.reset();
    resources_ = std::move(resources);
    setup_ = std::move(setup);
    is_prepared_ = false;
    if (std::exchange(dataset_, search.needs.dataset) != search.needs.dataset) has_built_dataset_ = false;
    return true;
}

bool EngineSetup::may_build(const Work& work) const {
    const bool needs_permission = dataset_ && !dataset_->lasts_one_block && !has_built_dataset_;
    return !needs_permission || work.may_build || permitted_id_ == work.id;
}

void EngineSetup::report_progress(uint64_t asks_to_build) {
    const std::string variant =
        selection_ && !has_passed_trial_ ? selection_->name(selection_->current()) : "";
    if (dataset_ && !has_built_dataset_ && !(engine_ && engine_->is_compiling())) {
        const double gib = static_cast<double>(dataset_->items * dataset_->item_bytes) / 0x1p30;
        report({formatted("building {}, {:.2f} GiB", dataset_->label, gib), percent_, asks_to_build, "",
                is_routine()});
    } else if (asks_to_build != 0 || (engine_ && !engine_->variants().empty())) {
        report({formatted("preparing its kernels for {}", algorithm_.name), 0, asks_to_build, variant});
    }
}

void EngineSetup::report_timing(size_t variant) {
    report({formatted("timing its kernels for {}", algorithm_.name), 0, 0, selection_->name(variant)});
}

void EngineSetup::report(const Preparing& preparing) {
    const Instant now = dependencies_.now();
    // A routine build reports only its gains, so that a card which hangs in one is taken for stalled.
    if (preparing == last_report_ && preparing.asks_to_build == 0 &&
        (preparing.is_routine || now - reported_at_ < longest_silence))
        return;
    last_report_ = preparing;
    reported_at_ = now;
    dependencies_.report(preparing);
}

void EngineSetup::report_unfit(size_t variant, const std::string& reason) const {
    if (const std::string name = selection_->name(variant); !name.empty())
        dependencies_.report(Unfit{std::string(algorithm_.kernel), name, reason});
}

void EngineSetup::check_dataset() {
    const auto [items, size] = std::pair(dataset_->items, dataset_->item_bytes);
    std::mt19937_64 random{std::random_device{}()};
    for (uint32_t i = 0; i < (is_routine() ? routinely_sampled_items : sampled_items); ++i) {
        const uint64_t number = i == 0 ? items - 1 : random() % items;
        if (engine_->read_dataset(number * size, size) != verifier().dataset_item(number)) {
            throw kernels::DeviceError(
                formatted("item {} of the dataset that it built is wrong; check its overclock", number),
                false);
        }
    }
}

}  // namespace adit::worker
