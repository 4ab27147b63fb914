#include "algo/equihash/algorithm.hpp"

#include <cmath>

#include "algo/equihash/reference/encoding.hpp"
#include "algo/equihash/reference/header.hpp"
#include "algo/equihash/reference/solver.hpp"
#include "algo/equihash/reference/verifier.hpp"
#include "platform/text.hpp"
#include "pool/settings.hpp"

namespace adit::algo::equihash {
namespace {

class SolutionVerifier final : public Verifier {
public:
    explicit SolutionVerifier(const Parameters& parameters) : parameters_(parameters) {}

    Proof hash(ByteView input, const kernels::Candidate& candidate) const override {
        return {block_hash(header_of(input, candidate.nonce), candidate.solution), candidate.solution};
    }

    std::vector<std::string> broken_rules(ByteView input,
                                          const kernels::Candidate& candidate) const override {
        std::vector<std::string> lines;
        for (const Rule rule : equihash::broken_rules(puzzle(input, candidate.nonce), candidate.solution))
            lines.push_back(formatted("{}: {}", name(rule), explain(rule, parameters_)));
        return lines;
    }

    std::vector<Bytes> solve(ByteView input, uint32_t nonce) const override {
        return equihash::solve(puzzle(input, nonce));
    }

private:
    Puzzle puzzle(ByteView input, uint32_t nonce) const {
        return {parameters_, std::string(input.begin() + header_size, input.end()), header_of(input, nonce)};
    }

    const Parameters& parameters_;
};

}  // namespace

Family algorithms() {
    Family family;
    const auto add = [&family](std::string_view set, uint32_t memory_mib,
                               std::vector<std::string_view> aliases, std::string_view personalization = "") {
        family.push_back(std::make_unique<Equihash>(set, std::move(aliases), personalization));
        family.back()->least_memory_mib = memory_mib;
    };
    add("equihash_144_5", 2100, {"144_5", "equihash144_5", "equihash144", "equi144_5", "zhash"});
    add("equihash_192_7", 3720, {"192_7", "equihash192_7", "equihash192", "equi192_7"});
    add("equihash_200_9", 480, {"200_9", "equihash200_9", "equihash200", "equi200_9", "equihash", "zcash"},
        "ZcashPoW");
    add("equihash_96_5", 0, {"96_5", "equihash96_5", "equihash96"});
    add("equihash_48_5", 0, {"48_5", "equihash48_5"});
    return family;
}

Bytes make_input(Bytes header, std::string_view personalization) {
    header.insert(header.end(), personalization.begin(), personalization.end());
    return header;
}

Bytes header_of(ByteView input, uint32_t nonce) {
    const ByteView header = input.first(header_size);
    return with_tail({header.begin(), header.end()}, nonce);
}

Equihash::Equihash(std::string_view set, std::vector<std::string_view> other_names,
                   std::string_view usual_personalization)
    : Algorithm({.name = set,
                 .aliases = std::move(other_names),
                 .unit = "Sol/s",
                 // Its pools take 2^243 for the target of difficulty 1.
                 .difficulty_multiplier = 0x1p35 / 0xffff,
                 .flags = {{"--pers", "P", "Equihash: the personalization, such as BgoldPoW"}},
                 .pool_keys = {"personalization"},
                 .rate_counts_solutions = true,
                 .needs_much_memory = true}),
      parameters(*find_parameters(set)),
      default_personalization(usual_personalization) {
    // A nonce has two trees on average, of which those without a repeated index are solutions.
    solutions_per_nonce =
        2 * std::exp(-std::pow(parameters.solution_indices(), 2) / 2 / parameters.index_count());
    // What a small part of a core allows. 200,9 gets least, since its many launches take the host's time too.
    verified_solutions_per_second = parameters.k <= 5 ? 1000 : parameters.k <= 7 ? 150 : 8;
    is_test_size = runs_on_cpu = is_small(parameters);
}

std::unique_ptr<Verifier> Equihash::verifier(const kernels::Setup& /*setup*/) const {
    return std::make_unique<SolutionVerifier>(parameters);
}

KnownAnswer Equihash::known_answer() const {
    return {.position = {make_input(Bytes(header_size), "BgoldPoW"), 0},
            .target = Target::easiest(),
            .nonces_tested = 32};
}

Position Equihash::read_position(const Arguments& arguments, std::optional<uint64_t> /*nonce*/) const {
    const auto given = arguments.flags.find("--pers");
    const std::string letters =
        platform::trimmed(given != arguments.flags.end() ? given->second : default_personalization);
    if (!pool::is_personalization(letters))
        throw std::invalid_argument(
            "--pers: give the coin's personalization, 8 ASCII characters such as BgoldPoW");
    if (arguments.data.size() != header_size) {
        throw std::invalid_argument(formatted("a header of {} has {} bytes, and this one has {}", name,
                                              header_size, arguments.data.size()));
    }
    return {make_input(arguments.data, letters), tail_of(arguments.data)};
}

/// Of a header and its solution, which may have its length prefix, as in a block.
std::string Equihash::hash_text(const Arguments& arguments) const {
    const ByteView given = arguments.data;
    const size_t solution_size = parameters.solution_size();
    if (given.size() >= header_size + solution_size) {
        const ByteView rest = given.subspan(header_size);
        const ByteView solution = rest.last(solution_size);
        if (rest.size() == solution_size || std::ranges::equal(rest, with_length_prefix(solution)))
            return to_hex(block_hash(given.first(header_size), solution));
    }
    throw std::invalid_argument(
        formatted("{} hashes a header of {} bytes and then its solution of {}, and this has {} in all", name,
                  header_size, solution_size, given.size()));
}

}  // namespace adit::algo::equihash
