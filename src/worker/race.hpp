#pragma once

#include "engine.hpp"
#include "platform/time.hpp"
#include "pow/bytes.hpp"

namespace adit::worker {

/// Times an engine's variants on the card as it is set. Each runs two laps, the second in reverse order, so
/// that a card that is still warming up favours none.
class Race {
public:
    /// Long enough for a power limit to take hold.
    static constexpr Duration lap_time = std::chrono::milliseconds(300);

    Race(kernels::Engine& engine, pow::ByteView input);

    /// Whether it is over. No batch is in flight then.
    bool poll(Instant now);

    /// In nonces a second, for each variant.
    std::vector<double> rates() const;

private:
    struct Tally {
        double nonces = 0;
        Duration time{};
    };

    kernels::Engine& engine_;
    pow::Bytes input_;
    std::vector<Tally> tallies_;
    size_t lap_ = 0;
    std::optional<Instant> lap_started_at_;
    uint32_t batch_size_;
    size_t in_flight_ = 0;
};

}  // namespace adit::worker
