#pragma once

#include "algo/octopus/reference/octopus.hpp"
#include "support/scan_check.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

/// A header hash from its four words, each of which decides one constant of the points.
inline pow::Hash256 octopus_header(const std::array<uint64_t, 4>& words) {
    pow::Hash256 header{};
    for (size_t i = 0; i < words.size(); ++i) pow::store_le(&header[8 * i], words[i]);
    return header;
}

/// Its first c would make the discriminant zero, and the next word for c wraps round.
inline const pow::Hash256 octopus_double_root = octopus_header({316816, 4, UINT64_MAX, 4});
/// Two of its first 32 points are equal.
inline const pow::Hash256 octopus_equal_points = octopus_header({58252, 10, 12, 16});

/// A card's engine for Octopus, and the reference, on a small made-up dataset.
class SmallOctopus {
public:
    explicit SmallOctopus(const kernels::EngineOptions& options)
        : engine_(kernels::make_engine("octopus", "cuda", options)) {
        prepare(*engine_, {{pages, parents}, {light_cache_}});
    }

    kernels::Engine& engine() const { return *engine_; }

    algo::dag::Input random_input() {
        return algo::dag::Input::unpacked(random_bytes(random_, algo::dag::Input::packed_size));
    }

    /// With a filter that is one of the hashes' own top words.
    void check_scan(const algo::dag::Input& input, uint32_t first, uint32_t count) {
        check_batch(*engine_, input.packed(), first, count, [&](uint32_t nonce) {
            return pow::load_be<uint32_t>(
                algo::octopus::hash(reference_, input.with_lower_nonce(nonce)).data());
        });
    }

private:
    static constexpr uint32_t pages = 2 * 61;
    static constexpr uint32_t parents = 4;

    std::mt19937 random_{8};
    pow::Bytes light_cache_ = random_bytes(random_, 101 * algo::dag::row_bytes);
    algo::dag::Dataset reference_{light_cache_, pages, parents};
    std::unique_ptr<kernels::Engine> engine_;
};

}  // namespace adit::test
