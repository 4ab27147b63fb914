#pragma once

#include "algo/autolykos/reference/autolykos2.hpp"
#include "algo/dag/reference/input.hpp"
#include "autolykos/setup.hpp"
#include "support/scan_check.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

/// A card's engine for Autolykos 2, and the reference, on tables of made-up sizes.
class SmallTable {
public:
    explicit SmallTable(const kernels::EngineOptions& options)
        : engine_(kernels::make_engine("autolykos2", "cuda", options)) {}

    /// Gives the number of steps that it took.
    size_t move_to(uint32_t height, uint32_t entries, uint32_t next_entries = 0) {
        size_t steps = 1;
        while (step_to(height, entries, next_entries) < 1) ++steps;
        return steps;
    }

    double step_to(uint32_t height, uint32_t entries, uint32_t next_entries = 0) {
        reference_ = {height, entries};
        return engine_->prepare({{height, entries, next_entries}, {}});
    }

    /// So many, evenly spread from the last one down.
    void check_entries(uint32_t count) const {
        constexpr size_t size = kernels::autolykos::entry_bytes;
        for (uint32_t i = 0; i < count; ++i) {
            const auto number =
                static_cast<uint32_t>(reference_.entries - 1 - uint64_t{i} * reference_.entries / count);
            ASSERT_EQ(pow::to_hex(engine_->read_dataset(number * size, size)),
                      pow::to_hex(pow::reversed(reference_.entry(number))))
                << "entry " << number << " at the height " << reference_.height;
        }
    }

    /// Up to the last of the lower nonces.
    void check_scan(uint32_t count) {
        const auto input = algo::dag::Input::unpacked(random_bytes(random_, algo::dag::Input::packed_size));
        SCOPED_TRACE(testing::Message() << "height " << reference_.height);
        check_batch(*engine_, input.packed(), 0 - count, count, [&](uint32_t nonce) {
            const pow::Hash256 hash =
                algo::autolykos::hash(reference_, input.header_hash, input.with_lower_nonce(nonce).nonce);
            return pow::load_be<uint32_t>(hash.data());
        });
    }

    /// One batch, whose results are not looked at.
    void search(uint32_t count) {
        engine_->launch({algo::dag::Input{}.packed(), 0, count, 0});
        collect(*engine_);
    }

private:
    std::mt19937 random_{8};
    algo::autolykos::Table reference_;
    std::unique_ptr<kernels::Engine> engine_;
};

}  // namespace adit::test
