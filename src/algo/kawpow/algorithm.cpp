#include "algo/kawpow/algorithm.hpp"

#include "algo/kawpow/reference/kawpow.hpp"
#include "kawpow/program.hpp"
#include "platform/text.hpp"

namespace adit::algo::kawpow {
namespace {

/// Blocks with the same program.
constexpr uint32_t period = 3;

ResourceKey program_key(uint32_t number, int architecture) {
    return {.kind = "program",
            .id = formatted("kawpow-program:{}:{}", number, architecture),
            .label = "its program"};
}

}  // namespace

Family algorithms() {
    Family family;
    family.push_back(std::make_unique<Kawpow>(
        // Its pools take 0xff * 2^216 for the target of difficulty 1.
        AlgorithmInfo{.name = "kawpow",
                      .aliases = {"ravencoin", "rvn"},
                      .difficulty_multiplier = double{0xff00} / 0xffff},
        dag::Rule{.epoch_length = 7500, .parents = 512, .known_height = 4'685'000, .seconds_per_block = 60},
        // Ravencoin's block 1,220,400
        "3afceaa95517c5d22961050a93258646fa50f1e6bafbdf09f3d233f4a92675586d554b2000004c50309f1200"));
    return family;
}

dag::Result Kawpow::hash(const dag::Dataset& dataset, const dag::Input& input) const {
    return kawpow::hash(dataset, input, input.height / period);
}

Needs Kawpow::needs(ByteView input) const {
    Needs all = DagAlgorithm::needs(input);
    all.constants.push_back(dag::Input::unpacked(input).height / period);
    return all;
}

std::vector<ResourceNeed> Kawpow::resources(ByteView input, const backend::DeviceInfo& device) const {
    std::vector<ResourceNeed> all = DagAlgorithm::resources(input, device);
    if (device.backend != "cuda") return all;
    const uint32_t number = dag::Input::unpacked(input).height / period;
    all.push_back({program_key(number, device.architecture), program_key(number + 1, device.architecture)});
    return all;
}

Bytes Kawpow::make_resource(const std::string& id) const {
    const std::vector<std::string> parts = platform::split(id, ':');
    if (parts.size() != 3 || parts[0] != "kawpow-program") return DagAlgorithm::make_resource(id);
    return kernels::kawpow::compile(platform::parse_number(parts[1], 0U, UINT32_MAX),
                                    platform::parse_number(parts[2], 0, INT32_MAX));
}

}  // namespace adit::algo::kawpow
