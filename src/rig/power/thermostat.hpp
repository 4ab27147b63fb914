#pragma once

#include <algorithm>

#include "config/gpu.hpp"

namespace adit::rig {

/// Says when one sensor of a card is too hot to mine: from its stop temperature down to its resume
/// temperature.
class Thermostat {
public:
    static constexpr double usual_cooling_c = 15;

    /// With no temperature it stays as it was: a card that was last seen hot may still be.
    void update(std::optional<double> temp_c, double stop_c, std::optional<double> resume_c = {}) {
        resume_c_ = resume_c && *resume_c < stop_c ? *resume_c : stop_c - usual_cooling_c;
        if (stop_c == config::never_too_hot || (temp_c && *temp_c <= resume_c_)) {
            peak_c_.reset();
        } else if (temp_c && (hot() || *temp_c >= stop_c)) {
            peak_c_ = std::max(peak_c_, temp_c);
        }
    }

    bool hot() const { return peak_c_.has_value(); }

    /// Only while it is hot.
    double peak_c() const { return *peak_c_; }
    double resume_c() const { return resume_c_; }

private:
    std::optional<double> peak_c_;
    double resume_c_ = 0;
};

}  // namespace adit::rig
