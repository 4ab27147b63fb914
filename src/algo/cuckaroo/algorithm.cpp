#include "algo/cuckaroo/algorithm.hpp"

#include "platform/text.hpp"

namespace adit::algo::cuckaroo {
namespace {

class ProofVerifier final : public Verifier {
public:
    explicit ProofVerifier(uint32_t bits) : bits_(bits) {}

    Proof hash(ByteView /*input*/, const kernels::Candidate& candidate) const override {
        return {reversed(proof_hash(bits_, edges_of(candidate.solution))), candidate.solution};
    }

    std::vector<std::string> broken_rules(ByteView input,
                                          const kernels::Candidate& candidate) const override {
        const auto rule = broken_rule(graph(input, candidate.nonce), edges_of(candidate.solution));
        return rule ? std::vector{*rule} : std::vector<std::string>{};
    }

    std::vector<Bytes> solve(ByteView input, uint32_t nonce) const override {
        std::vector<Bytes> solutions;
        std::ranges::transform(all_proofs(graph(input, nonce)), std::back_inserter(solutions), solution_of);
        return solutions;
    }

private:
    Graph graph(ByteView input, uint32_t nonce) const {
        Hash256 job_hash{};
        std::ranges::copy(input.last(job_hash.size()), job_hash.begin());
        return Graph::of(bits_, whole_nonce(input, nonce), job_hash);
    }

    uint32_t bits_;
};

}  // namespace

Family algorithms() {
    // Tari's tests give this for a real block's.
    const Position block = position_of(
        11337986702119355088U,
        hash_from_hex("4dbfee3eb7b9a6a27d2a4a8d754eb77cc5493006945c1246e50e9beb4de5ffa5").value());
    Family family;
    family.push_back(std::make_unique<Cuckaroo>(AlgorithmInfo{.name = "cuckaroo29",
                                                              .aliases = {"c29", "cr29", "xtm-c29"},
                                                              .least_memory_mib = 6350,
                                                              .runs_on_cpu = false},
                                                29, block));
    family.push_back(std::make_unique<Cuckaroo>(AlgorithmInfo{.name = "cuckaroo19", .is_test_size = true}, 19,
                                                position_of(16, {})));
    return family;
}

Position position_of(uint64_t nonce, const Hash256& job_hash) {
    Bytes input(upper_nonce_bytes);
    store_be(input.data(), static_cast<uint32_t>(nonce >> 32));
    append(input, job_hash);
    return {input, static_cast<uint32_t>(nonce)};
}

uint64_t whole_nonce(ByteView input, uint32_t lower_half) {
    return uint64_t{load_be<uint32_t>(input.data())} << 32 | lower_half;
}

Bytes solution_of(const EdgeList& edges) {
    Bytes solution(sizeof(uint32_t) * edges.size());
    for (size_t i = 0; i < edges.size(); ++i) store_le(&solution[sizeof(uint32_t) * i], edges[i]);
    return solution;
}

EdgeList edges_of(ByteView solution) {
    EdgeList edges(solution.size() / sizeof(uint32_t));
    for (size_t i = 0; i < edges.size(); ++i) edges[i] = load_le<uint32_t>(&solution[sizeof(uint32_t) * i]);
    return edges;
}

Cuckaroo::Cuckaroo(AlgorithmInfo info, uint32_t edge_bits, Position known)
    : Algorithm(std::move(info)), bits_(edge_bits), known_(std::move(known)) {
    unit = "g/s";
    // A pool's difficulty is the mean number of proofs.
    difficulty_multiplier = difficulty_in_hashes;
    is_big_endian = true;
    flags = {{"--nonce", "N", "The nonce, where the input is a header's hash"}};
    solutions_per_nonce = 1.0 / proof_size;
    has_one_share_per_nonce = true;
    verified_solutions_per_second = 1000;
    needs_much_memory = true;
}

std::unique_ptr<Verifier> Cuckaroo::verifier(const kernels::Setup& /*setup*/) const {
    return std::make_unique<ProofVerifier>(bits_);
}

KnownAnswer Cuckaroo::known_answer() const {
    return {.position = known_, .target = Target::easiest(), .nonces_tested = 1};
}

Position Cuckaroo::read_position(const Arguments& arguments, std::optional<uint64_t> /*nonce*/) const {
    Hash256 job_hash{};
    if (arguments.data.size() != job_hash.size()) {
        throw std::invalid_argument(
            formatted("{} takes a job's hash of 32 bytes, and this has {}", name, arguments.data.size()));
    }
    std::ranges::copy(arguments.data, job_hash.begin());
    const std::optional<uint64_t> nonce = number_argument(arguments, "--nonce");
    if (!nonce) throw std::invalid_argument(formatted("--nonce: {} needs it", name));
    return position_of(*nonce, job_hash);
}

Bytes Cuckaroo::read_solution(std::string_view text) const {
    EdgeList edges;
    for (const std::string& digits : platform::split(text, ',')) {
        try {
            // One that is too large for a word breaks the same rule as the largest word.
            edges.push_back(
                std::min<uint64_t>(platform::parse_number<uint64_t>(digits, 0, UINT64_MAX), UINT32_MAX));
        } catch (const std::invalid_argument&) {
            throw std::invalid_argument(
                formatted("the solution must be whole numbers with commas between them, and has '{}'",
                          platform::printable(digits, 40)));
        }
    }
    return solution_of(edges);
}

std::string Cuckaroo::hash_text(const Arguments& /*arguments*/) const {
    throw std::invalid_argument(
        formatted("-a: {} hashes no header; see 'adit solve' and 'adit verify'", name));
}

std::string Cuckaroo::solution_text(ByteView solution) const {
    std::string text;
    for (const uint32_t edge : edges_of(solution)) text += (text.empty() ? "" : ",") + std::to_string(edge);
    return text;
}

}  // namespace adit::algo::cuckaroo
