#include "algo/octopus/algorithm.hpp"

#include "algo/dag/shape.hpp"
#include "algo/octopus/reference/octopus.hpp"
#include "platform/format.hpp"

namespace adit::algo::octopus {
namespace {

class OctopusVerifier final : public dag::DatasetVerifier {
public:
    using DatasetVerifier::DatasetVerifier;

    Proof hash(ByteView input, const kernels::Candidate& candidate) const override {
        return {
            reversed(octopus::hash(dataset_, dag::Input::unpacked(input).with_lower_nonce(candidate.nonce))),
            {}};
    }
};

uint32_t stage_of(ByteView input) {
    return dag::Input::unpacked(input).height / stage_length;
}

std::string name_of(uint32_t stage) {
    return formatted("stage {}", stage);
}

}  // namespace

Family algorithms() {
    Family family;
    family.push_back(std::make_unique<Octopus>());
    return family;
}

Octopus::Octopus()
    : HeaderHashAlgorithm(
          {.name = "octopus",
           .aliases = {"conflux", "cfx"},
           .difficulty_multiplier = difficulty_in_hashes,
           .last_height = (last_stage + 1) * stage_length - 1,
           .benchmark_checks_per_second = 10},
          // Conflux's block at the height 4,096
          "5025e5df40c039ec00343520f110d15ec0b38734c9f9c945880ab66a85f3c5c50887e04d0b00000000100000") {}

std::unique_ptr<Verifier> Octopus::verifier(const kernels::Setup& setup) const {
    return std::make_unique<OctopusVerifier>(setup);
}

Needs Octopus::needs(ByteView input) const {
    return dag::needs(shape_of_stage(stage_of(input)), name_of(stage_of(input)));
}

std::vector<ResourceNeed> Octopus::resources(ByteView input, const backend::DeviceInfo& /*device*/) const {
    const auto key_of = [](uint32_t stage) {
        return dag::light_cache(shape_of_stage(stage), name_of(stage));
    };
    const uint32_t stage = stage_of(input);
    return {{key_of(stage), stage < last_stage ? std::optional(key_of(stage + 1)) : std::nullopt}};
}

Bytes Octopus::make_resource(const std::string& id) const {
    std::optional<Bytes> cache = dag::light_cache_of_id(id);
    return cache ? *std::move(cache) : Algorithm::make_resource(id);
}

uint32_t Octopus::height_at(int64_t seconds_since_1970) const {
    // The chain on 19 November 2026, and its pace over the year before.
    constexpr double known_time = 1'795'122'992;
    constexpr double known_height = 161'619'968;
    constexpr double seconds_per_block = 1.1874;
    const double blocks = (static_cast<double>(seconds_since_1970) - known_time) / seconds_per_block;
    return static_cast<uint32_t>(std::clamp<double>(known_height + blocks, known_height, last_height));
}

Target Octopus::read_target(std::string_view hex) const {
    return strict_target_argument(Algorithm::read_target(hex));
}

}  // namespace adit::algo::octopus
