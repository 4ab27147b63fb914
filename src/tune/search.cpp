#include "tune/search.hpp"

#include <algorithm>
#include <map>

namespace adit::tune {
namespace {

/// A scan crosses a knob's range in this many strides.
constexpr int strides = 8;
/// In notches. An offset's are coarser, since each halving near its edge may cost a crash.
constexpr PerKnob<int> stride{16, 16, 4, 4};
/// The notches between these stand in for settings that were lost.
constexpr PerKnob<int> finest_step{2, 2, 1, 1};
/// So many lost steps in a row are no chance.
constexpr int most_losses = 4;
/// A scan turns back where the score has fallen under this part of its best.
constexpr double past_the_peak = 0.9;
/// A score over this part of another may be the same but for noise.
constexpr double harmless = 0.96;
/// A raised core offset has to earn its risk, and counts as this part of its score.
constexpr double overclock_discount = 0.995;
constexpr int refining_rounds = 2;
constexpr size_t finalists = 3;
/// A card that fails more often does so for another reason than its setting.
constexpr int most_failures = 20;
constexpr int most_first_steps = 4;

/// A notch of each knob.
using Point = PerKnob<int>;

/// The values that one knob can have, and those of them that are still allowed.
struct Scale {
    std::optional<Bounds> bounds;
    int notch = 1;
    int low = 0;
    int high = 0;

    Scale() = default;
    Scale(Knob knob, std::optional<Bounds> given) : bounds(given) {
        const int span = bounds ? bounds->most - bounds->least : 0;
        const int notches = strides * stride[knob];
        notch = std::max(1, (span + notches - 1) / notches);
        high = (span + notch - 1) / notch;
    }

    std::optional<int> value(int place) const {
        return bounds ? std::optional(std::min(bounds->least + place * notch, bounds->most)) : std::nullopt;
    }

    /// The highest place whose value is no more than this, or else the lowest.
    int place_of(int wanted) const {
        return !bounds || wanted >= bounds->most ? high : std::max(0, (wanted - bounds->least) / notch);
    }

    bool varies() const { return low < high; }
};

/// Whether a failure in an earlier search speaks against this setting too.
bool condemns(const Trial& hazard, const Setting& setting) {
    const Setting& failed = hazard.step.setting;
    if (failed == setting) return true;
    const auto is_raised = [&](Knob knob) { return failed[knob] > 0; };
    const auto is_as_high = [&](Knob knob) { return !is_raised(knob) || setting[knob] >= failed[knob]; };
    return hazard.outcome == Outcome::failed && std::ranges::any_of(offsets, is_raised) &&
           std::ranges::all_of(offsets, is_as_high);
}

/// Climbs along one knob at a time. It is written as though it could wait for each measurement, and is left
/// by an exception at the first that the trials do not hold.
class Climber {
public:
    struct Untried {
        Step step;
    };
    struct GivesUp {};

    Climber(const Space& space, std::span<const Trial> trials, std::span<const Trial> hazards)
        : space_(space), trials_(trials), hazards_(hazards) {
        for (const Knob knob : knobs) scales_[knob] = {knob, space.bounds[knob]};
    }

    void climb() {
        // A locked clock and a power limit hold a card back in the same way, so one of them leads.
        const Knob throttle = scales_[core_clock].varies() ? core_clock : power_limit;
        const auto varying = std::ranges::count_if(scales_, &Scale::varies);
        set_out(throttle);
        const int first_core_offset = at_[core_offset];
        scan(throttle);
        if (scales_[core_offset].varies() || scales_[memory_offset].varies()) {
            // That is the hardest test of an offset, and faster memory shows only if the core keeps up.
            at_ = best_by(&Known::pace);
            raise_core_offset();
            scan(memory_offset);
            refine(memory_offset, stride[memory_offset] / 2);
            scan(throttle);
        }
        refine(throttle, stride[throttle] / 2);
        for (int round = 0; varying > 1 && round < refining_rounds; ++round) {
            measure_again(at_);
            refine(memory_offset, stride[memory_offset]);
            refine(throttle, stride[throttle] / 2);
            if (throttle != power_limit && round == 0) refine(power_limit, stride[power_limit]);
        }
        if (!space_.wants_rate) try_slow_memory(throttle);
        // It may have turned out to be of no use.
        advance(at_, core_offset, std::min(0, first_core_offset - at_[core_offset]));
        choose_winner();
    }

private:
    struct Known {
        Outcome outcome = Outcome::stable;
        double score = 0;  ///< The mean of its runs.
        double pace = 0;
        int runs = 0;
    };

    void set_out(Knob throttle) {
        at_ = {scales_[power_limit].place_of(space_.first_power_w), scales_[core_clock].high / 2,
               scales_[core_offset].place_of(0), scales_[memory_offset].place_of(0)};
        for (int faults = 0; faults < most_first_steps;) {
            const Outcome outcome = run(at_);
            if (outcome == Outcome::stable) return;
            const Point before = at_;
            if (outcome == Outcome::lost) {
                at_ = untried_beside(at_);
                if (at_ == before) break;
                continue;
            }
            ++faults;
            at_[throttle] /= 2;
            if (outcome == Outcome::failed) {
                scales_[throttle].high = std::max(0, before[throttle] - 1);
                for (const Knob knob : offsets) at_[knob] = 0;
            }
            if (at_ == before) break;
        }
        throw GivesUp{};
    }

    /// The lower of two that are as near, or the point itself if there is none.
    Point untried_beside(const Point& center) const {
        for (int distance = 1; distance <= most_losses; ++distance) {
            for (const int step : {-distance, distance}) {
                for (const Knob knob : knobs) {
                    Point point = center;
                    point[knob] += step;
                    if (point == allowed(point) && !known_.contains(point)) return point;
                }
            }
        }
        return center;
    }

    /// In strides, so that neither noise nor a plateau can stop it, and outward, so that an edge is met from
    /// its safe side.
    void scan(Knob knob) {
        const Point origin = at_;
        for (const int step : {-stride[knob], stride[knob]}) {
            std::optional<Point> point = origin;
            while ((point = advance(*point, knob, step))) {
                if (score_at(*point) > score_at(at_)) at_ = *point;
                if (score_at(*point) < past_the_peak * score_at(at_)) break;
            }
        }
        // An offset has been backed off on the way.
        if (origin != allowed(origin)) scan(knob);
    }

    /// As far as it is stable. It lowers the voltage of each clock, which may pay only at another clock than
    /// this.
    void raise_core_offset() {
        const double least = harmless * score_at(at_);
        for (int step = stride[core_offset]; step > 0; step /= 2) {
            while (const std::optional<Point> point = advance(at_, core_offset, step)) {
                if (score_at(*point) < least) break;
                at_ = *point;
            }
        }
    }

    void refine(Knob knob, int first_step) {
        for (int size = first_step; size >= finest_step[knob]; size /= 2) {
            for (const int step : {-size, size}) {
                while (const std::optional<Point> point = advance(at_, knob, step)) {
                    if (score_at(*point) <= score_at(at_)) break;
                    at_ = *point;
                }
            }
        }
    }

    /// Slow memory with a slow core is often a second peak, to which no move of one knob leads.
    void try_slow_memory(Knob throttle) {
        const Point first_peak = at_;
        const int drop = at_[memory_offset] - scales_[memory_offset].low;
        const auto slow = drop > stride[memory_offset] ? advance(at_, memory_offset, -drop) : std::nullopt;
        if (!slow || score_at(*slow) < past_the_peak * score_at(at_)) return;
        at_ = *slow;
        refine(throttle, stride[throttle] / 2);
        if (score_at(first_peak) > score_at(at_)) at_ = first_peak;
    }

    /// Gives a stable point, so many notches on. One that was lost is made up for by the next nearer.
    std::optional<Point> advance(Point from, Knob knob, int step) {
        if (from != allowed(from)) return std::nullopt;
        const int direction = step > 0 ? 1 : -1;
        Point point = from;
        point[knob] += step;
        point = allowed(point);
        for (int losses = 1; point != from; point[knob] -= direction, ++losses) {
            const bool is_new = !known_.contains(point);
            const bool is_frontier = !has_been_stable_at(point, knob, direction);
            const Outcome outcome = is_new ? run(point) : known_.at(point).outcome;
            if (outcome == Outcome::stable) return point;
            if (outcome == Outcome::lost && losses < most_losses) continue;
            if (outcome == Outcome::lost && is_frontier) fence_off(point, knob, direction);
            if (outcome == Outcome::failed && is_new) blame(point, knob, direction, is_frontier);
            return std::nullopt;
        }
        return std::nullopt;
    }

    bool has_been_stable_at(const Point& point, Knob knob, int direction) const {
        return std::ranges::any_of(known_, [&](const auto& entry) {
            return entry.second.runs > 0 && (entry.first[knob] - point[knob]) * direction >= 0;
        });
    }

    /// An offset that has just gone higher than ever is the culprit. Otherwise one that seemed stable may be.
    void blame(const Point& point, Knob knob, int direction, bool is_frontier) {
        const bool is_culprit = is_frontier && direction > 0 && std::ranges::count(offsets, knob) > 0;
        const bool backed_off = !is_culprit && back_off(point);
        if (is_frontier || !backed_off) fence_off(point, knob, direction);
        retreat();
    }

    void fence_off(const Point& point, Knob knob, int direction) {
        (direction > 0 ? scales_[knob].high : scales_[knob].low) = point[knob] - direction;
    }

    /// Returns whether any offset was raised.
    bool back_off(const Point& point) {
        bool any = false;
        for (const Knob knob : offsets) {
            Scale& scale = scales_[knob];
            if (scale.value(point[knob]) <= 0 || point[knob] <= scale.low) continue;
            scale.high = std::min(scale.high, point[knob] - 1);
            any = true;
        }
        return any;
    }

    /// To the nearest point that is still allowed, or else to the best.
    void retreat() {
        at_ = allowed(at_);
        while (!known_.contains(at_) && run(at_) == Outcome::failed && back_off(at_)) at_ = allowed(at_);
        if (score_at(at_) == 0) at_ = best_by(&Known::score);
    }

    /// Returns whether it is still stable.
    bool measure_again(Point point, bool is_proof = false) {
        const Outcome outcome = run(point, is_proof);
        if (outcome == Outcome::stable) return true;
        if (outcome == Outcome::failed) back_off(point);
        at_ = outcome == Outcome::lost ? untried_beside(point) : point;
        retreat();
        return false;
    }

    /// The best of many noisy scores was probably lucky.
    void choose_winner() {
        std::vector<Point> ranked = ranking(&Known::score);
        ranked.resize(ranked.size() > 1 ? std::min(ranked.size(), finalists) : 0);
        for (const Point& point : ranked) {
            if (score_at(point) > 0) measure_again(point);
        }
        while (!measure_again(best_by(&Known::score), true)) continue;
    }

    /// The stable points that are still allowed, from the best.
    std::vector<Point> ranking(double Known::*figure) const {
        std::multimap<double, Point, std::greater<>> sorted;
        for (const auto& [point, known] : known_) {
            if (score_at(point) > 0) sorted.emplace(known.*figure, point);
        }
        std::vector<Point> points;
        points.reserve(sorted.size());
        for (const auto& [value, point] : sorted) points.push_back(point);
        return points;
    }

    Point best_by(double Known::*figure) const {
        const std::vector<Point> ranked = ranking(figure);
        if (ranked.empty()) throw GivesUp{};
        return ranked.front();
    }

    /// 0 for a point that is of no use.
    double score_at(const Point& point) const {
        const auto found = known_.find(point);
        const bool is_stable = found != known_.end() && found->second.outcome == Outcome::stable;
        return is_stable && point == allowed(point) ? found->second.score : 0;
    }

    Point allowed(Point point) const {
        for (const Knob knob : knobs)
            point[knob] = std::clamp(point[knob], scales_[knob].low, scales_[knob].high);
        return point;
    }

    Outcome run(const Point& point, bool is_proof = false) {
        Step step{.is_proof = is_proof};
        for (const Knob knob : knobs) step.setting[knob] = scales_[knob].value(point[knob]);
        const Trial& trial = trial_of(step);
        Known& known = known_[point];
        known.outcome = trial.outcome;
        if (trial.outcome == Outcome::failed && ++failures_ > most_failures) throw GivesUp{};
        if (trial.outcome != Outcome::stable) return trial.outcome;
        const double discount = step.setting[core_offset] > 0 ? overclock_discount : 1;
        known.score += (discount * score(space_, trial.measurement) - known.score) / ++known.runs;
        known.pace = trial.measurement.pace;
        return Outcome::stable;
    }

    const Trial& trial_of(const Step& step) {
        for (const Trial& hazard : hazards_) {
            if (condemns(hazard, step.setting)) return hazard;
        }
        // The next one is the answer, unless another version of adit, with another search, began the record.
        for (size_t i = played_; i < trials_.size(); ++i) {
            if (trials_[i].step != step) continue;
            played_ = i + 1;
            return trials_[i];
        }
        for (const Trial& trial : trials_) {
            if (trial.outcome != Outcome::stable && trial.step.setting == step.setting) return trial;
        }
        throw Untried{step};
    }

    const Space& space_;
    std::span<const Trial> trials_;
    std::span<const Trial> hazards_;
    size_t played_ = 0;
    PerKnob<Scale> scales_;
    std::map<Point, Known> known_;
    Point at_{};
    int failures_ = 0;
};

}  // namespace

std::optional<Step> next_step(const Space& space, std::span<const Trial> trials,
                              std::span<const Trial> hazards) {
    try {
        Climber(space, trials, hazards).climb();
    } catch (const Climber::Untried& untried) {
        return untried.step;
    } catch (const Climber::GivesUp&) {
        return std::nullopt;
    }
    return std::nullopt;
}

double score(const Space& space, const Measurement& measurement) {
    return space.wants_rate ? measurement.pace : measurement.pace / measurement.watts;
}

size_t usual_steps(const Space& space) {
    const auto varies = [](const auto& bounds) { return bounds && bounds->least < bounds->most; };
    constexpr std::array<size_t, knobs.size() + 1> by_knobs{2, 15, 35, 58, 70};
    return by_knobs.at(std::ranges::count_if(space.bounds, varies));
}

}  // namespace adit::tune
