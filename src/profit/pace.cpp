#include "profit/pace.hpp"

#include <utility>

namespace adit::profit {
namespace {

/// The driver's watts are a mean, which takes this long to forget that the card was idle.
constexpr Duration watts_settle_time = std::chrono::seconds(2);

/// Beyond the window itself. It is enough for any dataset, and for a few restarts.
constexpr Duration time_to_get_going = std::chrono::minutes(10);

}  // namespace

std::optional<Pace> PaceMeter::take(const Sample& sample, Duration window) {
    using Activity = Sample::Activity;
    const bool hashes = sample.activity == Activity::hashing;
    if (sample.activity != Activity::excused) window_.tried += sample.elapsed;
    if (sample.activity == Activity::loading && !has_hashed_) setup_ += sample.elapsed;
    has_hashed_ = has_hashed_ || hashes;
    hashing_for_ = hashes ? hashing_for_ + sample.elapsed : Duration{};

    const bool counts = hashing_for_ >= watts_settle_time;
    const auto last = std::exchange(last_, counts ? std::optional(sample) : std::nullopt);
    if (counts && last) {
        window_.counted += sample.counted_at - last->counted_at;
        window_.hashes += sample.hashes - last->hashes;
        window_.joules += sample.watts.value_or(0) * to_seconds(sample.elapsed);
        window_.metered_s += sample.watts ? to_seconds(sample.elapsed) : 0;
    }

    const bool is_whole = window_.counted >= window;
    if (!is_whole && window_.tried < window + time_to_get_going) return std::nullopt;
    const Window done = std::exchange(window_, {});
    if (!is_whole) return Pace{};
    return Pace{.rate = static_cast<double>(done.hashes) / to_seconds(done.counted),
                .watts = done.metered_s > 0 ? std::optional(done.joules / done.metered_s) : std::nullopt,
                .setup = setup_};
}

}  // namespace adit::profit
