#include "algo/algorithm.hpp"

#include "platform/text.hpp"

namespace adit::algo {

pow::Bytes Algorithm::make_resource(const std::string& id) const {
    throw std::invalid_argument(formatted("{} has no resource {}", name, id));
}

uint64_t Algorithm::memory_mib(pow::ByteView input) const {
    const DatasetInfo dataset = needs(input).dataset.value_or(DatasetInfo{});
    const uint64_t bytes = dataset.items * dataset.item_bytes + dataset.source_bytes;
    return least_memory_mib + ((bytes + (1U << 20) - 1) >> 20);
}

pow::Bytes Algorithm::random_input(std::mt19937& random, uint32_t /*height*/) const {
    pow::Bytes input = known_answer().position.input;
    pow::fill_randomly(input, random);
    return input;
}

pow::Target Algorithm::read_target(std::string_view hex) const {
    const auto bytes = pow::hash_from_hex(pow::without_0x(platform::trimmed(hex)));
    if (!bytes) {
        throw std::invalid_argument(
            formatted("--target: must be 64 hex digits, the {} significant byte first",
                      is_big_endian ? "most" : "least"));
    }
    return pow::Target(is_big_endian ? pow::reversed(*bytes) : *bytes);
}

pow::Bytes Algorithm::read_solution(std::string_view text) const {
    return hex_argument("solution", text);
}

std::string Algorithm::hash_text(const Arguments& arguments) const {
    const auto [input, nonce] = read_position(arguments, std::nullopt);
    const Proof proof = StandaloneVerifier(*this, input)->hash(input, {nonce});
    const std::string hash = pow::to_hex(is_big_endian ? pow::reversed(proof.hash) : proof.hash);
    return proof.data.empty() ? hash : hash + '\n' + pow::to_hex(proof.data);
}

StandaloneVerifier::StandaloneVerifier(const Algorithm& algorithm, pow::ByteView input) {
    for (const ResourceNeed& need : algorithm.resources(input, {}))
        resources_.push_back(algorithm.make_resource(need.now.id));
    verifier_ =
        algorithm.verifier({algorithm.needs(input).constants, {resources_.begin(), resources_.end()}});
}

pow::Bytes hex_argument(std::string_view what, std::string_view text) {
    const auto bytes = pow::from_hex(pow::without_0x(platform::trimmed(text)));
    if (!bytes) {
        throw std::invalid_argument(
            formatted("the {} is not hex: it needs two digits, 0-9 or a-f, for each byte", what));
    }
    return *bytes;
}

std::optional<uint64_t> number_argument(const Arguments& arguments, std::string_view flag) {
    const auto given = arguments.flags.find(flag);
    if (given == arguments.flags.end()) return std::nullopt;
    try {
        return platform::parse_number<uint64_t>(given->second, 0, UINT64_MAX);
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(formatted("{}: {}", flag, error.what()));
    }
}

uint64_t nonce_argument(const Algorithm& algorithm, const Arguments& arguments,
                        std::optional<uint64_t> of_scan) {
    const std::optional<uint64_t> given = number_argument(arguments, "--nonce");
    if (of_scan && given) throw std::invalid_argument("--nonce: a scan begins at --start");
    if (!of_scan && !given) throw std::invalid_argument(formatted("--nonce: {} needs it", algorithm.name));
    return of_scan ? *of_scan : *given;
}

std::optional<pow::Target> target_below(const pow::Target& bound) {
    pow::Hash256 bytes = bound.bytes();
    for (uint8_t& byte : bytes) {
        if (byte-- != 0) return pow::Target(bytes);
    }
    return std::nullopt;
}

pow::Target strict_target_argument(const pow::Target& bound) {
    if (const std::optional<pow::Target> target = target_below(bound)) return *target;
    throw std::invalid_argument("--target: no hash is below zero");
}

}  // namespace adit::algo
