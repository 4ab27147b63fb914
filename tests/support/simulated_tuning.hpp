// The tuner's record and meter at work on a made-up card, on a simulated clock.
#pragma once

#include "nvml/card_model.hpp"
#include "tune/meter.hpp"
#include "tune/record.hpp"

namespace adit::tune {

inline const hardware::Ranges stand_in_ranges{.power_limit_w = {{100, 350}},
                                              .core_clock_mhz = {{210, 2100}},
                                              .core_offset_mhz = {{-1000, 1000}},
                                              .memory_offset_mhz = {{-2000, 6000}},
                                              .default_power_limit_w = 250};

inline card_model::Dials dials_of(const Setting& setting) {
    card_model::Dials dials;
    const PerKnob<double*> places{&dials.power_limit_w, &dials.core_clock_mhz, &dials.core_offset_mhz,
                                  &dials.memory_offset_mhz};
    for (const Knob knob : knobs) {
        if (setting[knob]) *places[knob] = *setting[knob];
    }
    return dials;
}

class SimulatedTuning {
public:
    /// The chances are for each step.
    struct Mishaps {
        double kill = 0;
        double power_cut = 0;
        bool crash_spares_the_machine = false;  ///< It ends the miner alone, before that can note a thing.
        double hot_above_w = 1000;
    };

    SimulatedTuning(unsigned seed, const Plan& plan, Mishaps mishaps)
        : card_(seed), random_(seed), mishaps_(mishaps) {
        start(plan);
    }

    void start(const Plan& plan) {
        record.start(plan, {{.uuid = "GPU-0",
                             .algorithm = "quark",
                             .space = space_for(plan, {}, stand_in_ranges, std::nullopt)}});
    }

    const Search& search() const { return record.searches.front(); }

    /// Returns whether there was one.
    bool take_step() {
        Search& search = record.searches.front();
        record.advance(search, std::to_string(boots_));
        if (search.over) return false;
        run_pending(search);
        history.push_back(search.trials.back());
        return true;
    }

    /// The winner's true score, as a part of the best that the bounds allow.
    double finish() {
        while (take_step()) continue;
        if (search().winner() == nullptr) return 0;
        const Space& space = search().space;
        Setting low;
        Setting high;
        for (const Knob knob : knobs) {
            if (!space.bounds[knob]) continue;
            low[knob] = space.bounds[knob]->least;
            high[knob] = space.bounds[knob]->most;
        }
        return card_.score(dials_of(search().winner()->step.setting), space.wants_rate) /
               card_.best_score(dials_of(low), dials_of(high), space.wants_rate);
    }

    card_model::Running truth_of(const Trial& trial) const { return card_.at(dials_of(trial.step.setting)); }

    Record record;
    std::vector<Trial> history;

private:
    /// Of each second's rate and power. Besides, each step's are off as a whole, as when the room warms.
    static constexpr double noise = 0.02;
    static constexpr double drift = 0.002;

    bool happens(double chance) { return random_() / 4294967296.0 < chance; }

    /// Nearly normal, and the same with any standard library.
    double around_one(double deviation) {
        return 1 + deviation * 2 * ((1.0 * random_() + random_() + random_()) / 4294967296.0 - 1.5);
    }

    void run_pending(Search& search) {
        const card_model::Running running = card_.at(dials_of(search.pending->setting));
        const bool goes_down =
            happens(mishaps_.power_cut) || (running.crashes && !mishaps_.crash_spares_the_machine);
        if (goes_down || running.crashes || happens(mishaps_.kill)) {
            boots_ += goes_down ? 1 : 0;
            record.recover(std::to_string(boots_));
        } else if (running.watts > mishaps_.hot_above_w) {
            Record::conclude(search, Outcome::hot, "hot");
        } else if (const auto measurement = measure(*search.pending, running)) {
            Record::conclude(search, *measurement);
        } else {
            Record::conclude(search, Outcome::failed, "a wrong result");
        }
    }

    std::optional<Measurement> measure(const Step& step, const card_model::Running& running) {
        Meter meter(step, from_seconds(record.plan.step_s));
        const double watts = running.watts * around_one(drift);
        while (!happens(running.wrong_per_second)) {
            sample_.at += std::chrono::seconds(1);
            sample_.work += static_cast<uint64_t>(running.rate * around_one(noise));
            sample_.verified += static_cast<uint64_t>(50 * around_one(0.14));
            sample_.watts = watts * around_one(noise);
            if (const auto measurement = meter.take(sample_)) return measurement;
        }
        return std::nullopt;
    }

    card_model::Card card_;
    std::mt19937 random_;
    Mishaps mishaps_;
    Sample sample_;
    int boots_ = 0;
};

}  // namespace adit::tune
