// All that the rest of the miner knows of a proof of work. docs/architecture.md has the steps for adding one.
//
// An *input* is all that a search depends on, but for the 32 bits of the nonce in which a worker counts: a
// header, or a header's hash with a height and the rest of the nonce. Only the algorithm's folder and its
// kernels read it.
#pragma once

#include <map>
#include <random>

#include "backend/backend.hpp"
#include "engine.hpp"
#include "pow/target.hpp"

namespace adit::pool {
struct DialectEntry;
struct NodeClientFactory;
}  // namespace adit::pool

namespace adit::demo {
class Dialect;
}

namespace adit::algo {

/// A worker counts through this many nonces of one input, at most.
inline constexpr uint64_t nonces_in_input = uint64_t{1} << 32;

/// The `difficulty_multiplier` where a pool's difficulty is the mean number of hashes for a share.
inline constexpr double difficulty_in_hashes = 0x1p48 / 0xffff;

struct Proof {
    pow::Hash256 hash{};  ///< What has to meet the target. Of a longer hash, the top 256 bits.
    pow::Bytes data;      ///< What a pool wants besides the nonce, such as a solution or a mix.
};

/// The plain reference, for one setup. It judges every result of an engine, and shares no code with one.
class Verifier {
public:
    virtual ~Verifier() = default;

    virtual Proof hash(pow::ByteView input, const kernels::Candidate& candidate) const = 0;

    /// A line for each rule that a solver's candidate breaks.
    virtual std::vector<std::string> broken_rules(pow::ByteView /*input*/,
                                                  const kernels::Candidate& /*candidate*/) const {
        return {};
    }

    /// All solutions of a nonce. Only for a solver that `runs_on_cpu`.
    virtual std::vector<pow::Bytes> solve(pow::ByteView /*input*/, uint32_t /*nonce*/) const { return {}; }

    /// An item of the dataset, for spot checks of an engine's.
    virtual pow::Bytes dataset_item(uint64_t /*number*/) const { return {}; }
};

/// What an engine builds in card memory before it can search.
struct DatasetInfo {
    /// Such as "the dataset of epoch 7". Inputs that agree in it and in `id` share an engine.
    std::string label;
    uint64_t id = 0;
    uint64_t items = 0;
    size_t item_bytes = 0;
    uint64_t source_bytes = 0;  ///< What it is built from, which the card holds beside it.
    /// A memory overclock that mines well can still corrupt a dataset, so it is taken off for the build. One
    /// that lasts one block cannot wait for the clock to change, and relies on its spot checks.
    bool lasts_one_block = false;
    /// Whether the engine and the verifier of any algorithm with this dataset take the others' setups too.
    bool is_shared = false;

    bool operator==(const DatasetInfo&) const = default;
};

/// What an input asks of an engine. When it changes, the engine is prepared again.
struct Needs {
    std::optional<DatasetInfo> dataset;
    std::vector<uint32_t> constants;  ///< Of the `kernels::Setup`.
};

/// Bytes that take long to make, and that a child of the supervisor makes once for all cards.
struct ResourceKey {
    std::string kind;   ///< Such as "light cache". Resources of one kind are made one after another.
    std::string id;     ///< Decides the content, across all algorithms. It has no spaces.
    std::string label;  ///< Such as "the light cache of epoch 7".
};

struct ResourceNeed {
    ResourceKey now;
    std::optional<ResourceKey> next;  ///< What the chain will need after it, to be made ahead.
};

/// One nonce of one input.
struct Position {
    pow::Bytes input;
    uint32_t nonce = 0;
};

/// A real block, or for a solver a nonce from which `nonces_tested` hold a solution.
struct KnownAnswer {
    Position position;
    pow::Target target;          ///< That the block meets.
    uint32_t nonces_tested = 0;  ///< By `adit selftest`, which should take about a second.
};

/// A flag of `hash`, `scan`, `solve` and `verify`, other than `--height`.
struct Flag {
    std::string_view name;
    std::string_view value_name;
    std::string_view help;
};

/// What the command line says of an input.
struct Arguments {
    pow::Bytes data;
    uint32_t height = 0;
    std::map<std::string, std::string, std::less<>> flags;  ///< Only the algorithm's own.
};

struct AlgorithmInfo {
    std::string_view name;
    std::vector<std::string_view> aliases;
    /// The name that its engines register under: another algorithm's, where only the conventions differ.
    std::string_view kernel = name;
    std::string_view family;  ///< Its folder. The registry fills it in.
    std::string_view unit = "H/s";

    /// A pool's difficulty is this many times Bitcoin's for the same target.
    double difficulty_multiplier = 1;
    /// Whether hashes and targets are written with the most significant byte first.
    bool is_big_endian = false;
    uint64_t last_nonce = UINT32_MAX;  ///< For `adit scan`.
    uint32_t last_height = 0;          ///< 0 where the search does not depend on the height.
    std::vector<Flag> flags;
    std::vector<std::string_view> pool_keys;  ///< Those of "vote" and "personalization" that it reads.

    /// Above 0 for a solver, whose engine gives solutions for the host to hash: their mean for one nonce.
    double solutions_per_nonce = 0;
    bool rate_counts_solutions = false;    ///< Or else nonces.
    bool has_one_share_per_nonce = false;  ///< Pools take a second for a duplicate, so the best is sent.
    /// A solver's shares are all verified, and this many of its other solutions.
    double verified_solutions_per_second = 0;
    /// The hashes that a benchmark has the reference check.
    double benchmark_checks_per_second = 50;

    uint32_t least_memory_mib = 0;   ///< On a card, for an estimate. A dataset comes on top.
    bool needs_much_memory = false;  ///< A card may lack it, and the CPU is too slow to be of use.
    bool is_test_size = false;       ///< No coin uses it. A backend with no kernel for it uses the reference.
    bool runs_on_cpu = true;

    bool is_solver() const { return solutions_per_nonce > 0; }
    /// The mean number of hashes that one nonce gives, to compare with a target.
    double hashes_per_nonce() const { return is_solver() ? solutions_per_nonce : 1; }

    pow::Target share_target(double pool_difficulty) const {
        return pow::Target::from_difficulty(pool_difficulty / difficulty_multiplier);
    }
    /// The mean work for one share, in what its rate counts.
    double work_for(const pow::Target& target) const {
        return target.expected_hashes() / (rate_counts_solutions ? 1 : hashes_per_nonce());
    }
};

/// A proof of work, with the conventions of its coins and pools. What reads the command line throws
/// std::invalid_argument.
class Algorithm : public AlgorithmInfo {
public:
    explicit Algorithm(AlgorithmInfo info) : AlgorithmInfo(std::move(info)) {}
    Algorithm(const Algorithm&) = delete;
    Algorithm& operator=(const Algorithm&) = delete;
    virtual ~Algorithm() = default;

    // The search

    virtual std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const = 0;
    virtual KnownAnswer known_answer() const = 0;
    virtual Needs needs(pow::ByteView /*input*/) const { return {}; }
    /// In the order of the setup's.
    virtual std::vector<ResourceNeed> resources(pow::ByteView /*input*/,
                                                const backend::DeviceInfo& /*device*/) const {
        return {};
    }
    virtual pow::Bytes make_resource(const std::string& id) const;
    /// The least card memory that can search it, without what the driver keeps.
    uint64_t memory_mib(pow::ByteView input) const;

    /// Work that no pool has asked for.
    virtual pow::Bytes random_input(std::mt19937& random, uint32_t height) const;
    /// An estimate of the chain's height, where the search depends on it.
    virtual uint32_t height_at(int64_t /*seconds_since_1970*/) const { return 0; }

    // Pools

    /// In the order in which to try them.
    virtual std::span<const pool::DialectEntry> dialects() const = 0;
    /// Null unless it can be mined solo.
    virtual const pool::NodeClientFactory* node_client() const { return nullptr; }
    /// The pool's side of its first dialect.
    virtual std::unique_ptr<demo::Dialect> demo_dialect() const = 0;

    // The command line

    /// At the nonce that `scan` gives, or else at the one in the arguments.
    virtual Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const = 0;
    virtual pow::Target read_target(std::string_view hex) const;
    /// For a hash of more than 256 bits, whose top has met `read_target(hex)`: whether all of it meets `hex`.
    virtual bool meets_whole_target(pow::ByteView /*proof_data*/, std::string_view /*hex*/) const {
        return true;
    }
    virtual pow::Bytes read_solution(std::string_view text) const;

    /// What `adit hash` prints: the hash, and on a second line the proof's data, if there is any.
    virtual std::string hash_text(const Arguments& arguments) const;
    virtual std::string nonce_text(const Position& position) const { return std::to_string(position.nonce); }
    virtual std::string solution_text(pow::ByteView solution) const { return pow::to_hex(solution); }
};

/// A verifier with resources of its own, made in this process. That can take seconds.
class StandaloneVerifier {
public:
    StandaloneVerifier(const Algorithm& algorithm, pow::ByteView input);

    const Verifier* operator->() const { return verifier_.get(); }

private:
    std::vector<pow::Bytes> resources_;
    std::unique_ptr<Verifier> verifier_;
};

/// `what` names it in the error.
pow::Bytes hex_argument(std::string_view what, std::string_view text);

/// The decimal value of one of the algorithm's flags, if it is given.
std::optional<uint64_t> number_argument(const Arguments& arguments, std::string_view flag);

/// The nonce that `scan` gives, or else the one that `--nonce` has to give.
uint64_t nonce_argument(const Algorithm& algorithm, const Arguments& arguments,
                        std::optional<uint64_t> of_scan);

/// Where a hash has to be strictly below a bound. There is none for a bound of zero.
std::optional<pow::Target> target_below(const pow::Target& bound);
pow::Target strict_target_argument(const pow::Target& bound);

/// What a folder's `algorithms()` returns.
using Family = std::vector<std::unique_ptr<Algorithm>>;

/// In the registry's order.
std::span<const Algorithm* const> all();

/// With commas.
std::string names();

/// By name or alias, in any letter case. Throws std::invalid_argument, whose text lists the names.
const Algorithm& find(std::string_view name);

}  // namespace adit::algo
