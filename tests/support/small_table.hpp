#pragma once

#include "algo/autolykos/reference/autolykos2.hpp"
#include "algo/dag/reference/input.hpp"
#include "autolykos/setup.hpp"
#include "support/engines.hpp"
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

    /// Up to the last of the lower nonces, with a filter that is one of the hashes' own top words.
    void check_scan(uint32_t count) {
        const auto input = algo::dag::Input::unpacked(random_bytes(random_, algo::dag::Input::packed_size));
        std::vector<uint32_t> top_words;
        top_words.reserve(count);
        for (uint32_t nonce = 0 - count; nonce != 0; ++nonce) {
            const pow::Hash256 hash =
                algo::autolykos::hash(reference_, input.header_hash, input.with_lower_nonce(nonce).nonce);
            top_words.push_back(pow::load_be<uint32_t>(hash.data()));
        }
        std::vector<uint32_t> sorted = top_words;
        std::ranges::sort(sorted);
        const uint32_t filter = sorted[std::min(count / 2, 200U)];

        engine_->launch({input.packed(), 0 - count, count, filter});
        const kernels::BatchResult result = collect(*engine_);
        std::vector<uint32_t> expected;
        for (uint32_t i = 0; i < count; ++i) {
            if (top_words[i] <= filter) expected.push_back(i - count);
        }
        EXPECT_EQ(nonces_of(result), expected) << count << " nonces at the height " << reference_.height;
        EXPECT_EQ(result.work, count);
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
