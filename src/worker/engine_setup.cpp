#include "worker/engine_setup.hpp"

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::worker {
namespace {

constexpr uint32_t sampled_items = 256;
constexpr Duration asking_period = std::chrono::milliseconds(25);
constexpr Duration building_nap = std::chrono::milliseconds(1);
constexpr Duration longest_silence = std::chrono::milliseconds(100);

}  // namespace

Duration EngineSetup::advance(const Search& search) {
    if (trial_) {
        if (!trial_->poll()) return short_nap;
        trial_.reset();
        ++variants_tried_ < engine_->variants().size() ? start_trial(search) : choose_variant(search.work);
        return {};
    }
    if (race_) {
        if (!race_->poll(dependencies_.now())) return short_nap;
        end_race();
        return {};
    }
    if (!has_setup_of(search) && !take_setup_of(search)) return asking_period;
    if (!may_build(search.work)) {
        report_progress(search.work.id);
        return asking_period;
    }
    if (dataset_ && !has_passed_trial_) report_progress();
    if (!engine_) engine_ = dependencies_.make_engine(algorithm_);

    const double done = engine_->prepare(*setup_);
    if (done < 1) {
        percent_ = static_cast<uint32_t>(100 * done);
        report_progress();
        return building_nap;
    }
    is_prepared_ = true;
    if (has_passed_trial_) return {};
    if (dataset_) check_dataset();
    start_trial(search);
    return {};
}

void EngineSetup::start_trial(const Search& search) {
    engine_->use_variant(variants_tried_);
    const bool fits_known_answer = setup_->constants.empty() && setup_->resources.empty();
    trial_.emplace(algorithm_, *engine_, verifier(),
                   fits_known_answer ? std::nullopt : std::optional<pow::ByteView>(search.work.input));
}

/// An exhaustive search is short, and would lose more by a race than it could win.
void EngineSetup::choose_variant(const Work& work) {
    const std::vector<std::string> names = engine_->variants();
    const auto named = std::ranges::find(names, work.variant);
    if (named == names.end() && names.size() > 1 && !work.exhaustive) {
        dependencies_.report(Preparing{formatted("timing its kernels for {}", algorithm_.name)});
        race_.emplace(*engine_, work.input);
        return;
    }
    engine_->use_variant(named == names.end() ? 0 : named - names.begin());
    has_passed_trial_ = true;
}

void EngineSetup::end_race() {
    const std::vector<std::string> names = engine_->variants();
    const std::vector<double> rates = race_->rates();
    race_.reset();
    const size_t fastest = std::ranges::max_element(rates) - rates.begin();
    std::vector<std::string> figures;
    figures.reserve(names.size());
    for (size_t i = 0; i < names.size(); ++i)
        figures.push_back(names[i] + " " + platform::rate_text(rates[i], algorithm_.unit));
    dependencies_.report(Chosen{std::string(algorithm_.kernel), names[fastest],
                                platform::joined({figures.begin(), figures.end()})});
    engine_->use_variant(fastest);
    has_passed_trial_ = true;
}

const algo::Verifier& EngineSetup::verifier() {
    if (!verifier_) verifier_ = algorithm_.verifier(setup_.value());
    return *verifier_;
}

bool EngineSetup::has_setup_of(const Search& search) const {
    return serves(search) && setup_ && setup_->constants == search.needs.constants &&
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
    return true;
}

bool EngineSetup::may_build(const Work& work) const {
    const bool needs_permission = dataset_ && dataset_->needs_stock_memory_clock && !has_passed_trial_;
    return !needs_permission || work.may_build || permitted_id_ == work.id;
}

void EngineSetup::report_progress(uint64_t asks_to_build) {
    const Instant now = dependencies_.now();
    const bool is_news = !last_reported_ || now - last_reported_->first >= longest_silence ||
                         percent_ != last_reported_->second;
    if (!is_news && asks_to_build == 0) return;
    last_reported_ = {now, percent_};
    const std::string activity =
        dataset_ ? formatted("building {}, {:.2f} GiB", dataset_->label,
                             static_cast<double>(dataset_->items * dataset_->item_bytes) / 0x1p30)
                 : "preparing its kernels";
    dependencies_.report(Preparing{activity, percent_, asks_to_build});
}

void EngineSetup::check_dataset() {
    const auto [items, size] = std::pair(dataset_->items, dataset_->item_bytes);
    std::mt19937_64 random{std::random_device{}()};
    for (uint32_t i = 0; i < sampled_items; ++i) {
        const uint64_t number = i == 0 ? items - 1 : random() % items;
        if (engine_->read_dataset(number * size, size) != verifier().dataset_item(number)) {
            throw kernels::DeviceError(
                formatted("item {} of the dataset that it built is wrong; check its overclock", number),
                false);
        }
    }
}

}  // namespace adit::worker
