// How a made-up card answers to its settings, for the tuner's tests. Like the stand-in, it shares nothing
// with adit.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

namespace card_model {

/// The defaults are the stand-in's own.
struct Dials {
    double power_limit_w = 250;
    double core_clock_mhz = 2100;
    double core_offset_mhz = 0;
    double memory_offset_mhz = 0;
};

struct Running {
    double rate = 0;  ///< Hashes a second.
    double watts = 0;
    double wrong_per_second = 0;
    bool crashes = false;

    bool is_stable() const { return wrong_per_second == 0 && !crashes; }
};

/// Power grows with the clock and the square of the voltage, and a core offset gives each clock a lower
/// voltage. The rate is that of the slower of core and memory. Past its edge an offset gives wrong results,
/// and then a crash.
class Card {
public:
    explicit Card(unsigned seed) {
        std::mt19937 random(seed);
        const auto between = [&](double low, double high) {
            return low + (high - low) * random() / 4294967296.0;
        };
        idle_w_ = between(25, 70);
        core_w_ = between(140, 230);
        memory_w_ = between(15, 60);
        floor_mhz_ = between(1000, 1450);
        memory_bound_mhz_ = seed % 2 == 0 ? between(900, 1700) : between(2500, 6000);
        sharpness_ = between(4, 16);
        core_edge_mhz_ = between(60, 280);
        memory_edge_mhz_ = between(500, 2800);
        warning_ = seed % 3 == 0 ? 0 : between(0.05, 0.3);
    }

    Running at(const Dials& dials) const {
        double low = 0;
        double clock = dials.core_clock_mhz;
        // The highest clock that the limit allows.
        if (watts_at(clock, dials) > dials.power_limit_w) {
            for (int i = 0; i < 16; ++i) {
                const double middle = (low + clock) / 2;
                (watts_at(middle, dials) > dials.power_limit_w ? clock : low) = middle;
            }
        }
        const double memory = memory_bound_mhz_ * memory_speed(dials);
        const double excess =
            std::max(dials.core_offset_mhz / core_edge_mhz_, dials.memory_offset_mhz / memory_edge_mhz_) - 1;
        return {.rate = 1e5 * std::pow(std::pow(clock, -sharpness_) + std::pow(memory, -sharpness_),
                                       -1 / sharpness_),
                .watts = watts_at(clock, dials),
                .wrong_per_second = excess > 0 ? 0.05 + 10 * excess : 0,
                .crashes = excess > warning_};
    }

    /// The best stable score between two corners, by brute force, which no search has a part in.
    double best_score(const Dials& low, const Dials& high, bool wants_rate) const {
        // A lower voltage never costs, and a lower limit does only what a lower clock does.
        Dials dials = high;
        dials.core_offset_mhz = std::clamp(core_edge_mhz_, low.core_offset_mhz, high.core_offset_mhz);
        const double top_memory = std::clamp(memory_edge_mhz_, low.memory_offset_mhz, high.memory_offset_mhz);
        constexpr int memory_points = 12;
        constexpr int throttle_points = 60;
        double best = 0;
        for (int m = 0; m <= memory_points; ++m) {
            dials.memory_offset_mhz = std::lerp(low.memory_offset_mhz, top_memory, 1.0 * m / memory_points);
            for (int t = 0; t <= throttle_points; ++t) {
                const double part = 1.0 * t / throttle_points;
                Dials limited = dials;
                Dials locked = dials;
                limited.power_limit_w = std::lerp(low.power_limit_w, high.power_limit_w, part);
                locked.core_clock_mhz = std::lerp(low.core_clock_mhz, high.core_clock_mhz, part);
                best = std::max({best, score(limited, wants_rate), score(locked, wants_rate)});
            }
        }
        return best;
    }

    /// Without noise, and whether or not it is stable.
    double score(const Dials& dials, bool wants_rate) const {
        const Running running = at(dials);
        return wants_rate ? running.rate : running.rate / running.watts;
    }

private:
    static double memory_speed(const Dials& dials) { return 1 + dials.memory_offset_mhz / 14000; }

    double watts_at(double clock_mhz, const Dials& dials) const {
        const double volts = 0.7 + 0.0005 * std::max(0.0, clock_mhz - dials.core_offset_mhz - floor_mhz_);
        return idle_w_ + memory_w_ * memory_speed(dials) + core_w_ * clock_mhz / 1800 * volts * volts;
    }

    double idle_w_;
    double core_w_;
    double memory_w_;
    double floor_mhz_;         ///< Under this clock the voltage falls no further.
    double memory_bound_mhz_;  ///< The core clock that the memory just keeps up with.
    double sharpness_;
    double core_edge_mhz_;
    double memory_edge_mhz_;
    double warning_;  ///< How far past an edge the crash comes, as a part of the edge.
};

}  // namespace card_model
