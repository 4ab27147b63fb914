#include "algo/kawpow/algorithm.hpp"

#include "kawpow/program.hpp"
#include "platform/text.hpp"

namespace adit::algo::kawpow {

Kawpow::Kawpow(AlgorithmInfo info, const Chain& chain)
    : DagAlgorithm(std::move(info), chain.rule, chain.known_block), chain_(chain) {}

dag::Result Kawpow::hash(const dag::Dataset& dataset, const dag::Input& input) const {
    return kawpow::hash(chain_.parameters, dataset, input);
}

KnownAnswer Kawpow::known_answer() const {
    KnownAnswer known = DagAlgorithm::known_answer();
    known.target = read_target(chain_.known_hash);
    return known;
}

uint32_t Kawpow::program_number(ByteView input) const {
    return dag::Input::unpacked(input).height / chain_.parameters.period;
}

Needs Kawpow::needs(ByteView input) const {
    Needs all = DagAlgorithm::needs(input);
    all.constants.push_back(program_number(input));
    all.constants.push_back(kernels::kawpow::place_of_flavor(kernel));
    return all;
}

std::vector<ResourceNeed> Kawpow::resources(ByteView input, const backend::DeviceInfo& device) const {
    std::vector<ResourceNeed> all = DagAlgorithm::resources(input, device);
    if (device.backend != "cuda") return all;
    const auto key_of = [&](uint32_t number) {
        return ResourceKey{.kind = "program",
                           .id = formatted("{}-program:{}:{}", kernel, number, device.architecture),
                           .label = "its program"};
    };
    all.push_back({key_of(program_number(input)), key_of(program_number(input) + 1)});
    return all;
}

Bytes Kawpow::make_resource(const std::string& id) const {
    namespace tuned = kernels::kawpow;
    const std::vector<std::string> parts = platform::split(id, ':');
    if (parts.size() != 3 || parts[0] != formatted("{}-program", kernel))
        return DagAlgorithm::make_resource(id);
    return tuned::compile(tuned::flavors.at(tuned::place_of_flavor(kernel)),
                          platform::parse_number(parts[1], 0U, UINT32_MAX),
                          platform::parse_number(parts[2], 0, INT32_MAX));
}

}  // namespace adit::algo::kawpow
