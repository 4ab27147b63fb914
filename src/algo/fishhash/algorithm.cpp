#include "algo/fishhash/algorithm.hpp"

#include "algo/dag/shape.hpp"
#include "algo/fishhash/reference/fishhash.hpp"
#include "platform/format.hpp"

namespace adit::algo::fishhash {
namespace {

constexpr std::string_view dataset_owner = "FishHash";

class FishVerifier final : public dag::DatasetVerifier {
public:
    explicit FishVerifier(const kernels::Setup& setup)
        : DatasetVerifier(setup), coin_(kernels::fishhash::coin_of(setup)) {}

    Proof hash(ByteView input, const kernels::Candidate& candidate) const override {
        const Bytes header = with_nonce(coin_, input, whole_nonce(coin_, input, candidate.nonce));
        if (coin_ == Coin::iron_fish) return {reversed(fish_hash(dataset_, header)), {}};
        const KarlsenResult result = karlsen_hash(dataset_, header);
        return {result.hash, {result.mix.begin(), result.mix.end()}};
    }

private:
    Coin coin_;
};

/// No block of either main network is at hand, so the known answers are shares of 28 bits. Iron Fish's own
/// library confirms the first.
KnownAnswer known_share(Coin coin, ByteView header, uint32_t nonce) {
    return {.position = {with_nonce(coin, header, nonce), nonce},
            .target = Target::from_compact(0x1d100000),
            .nonces_tested = 64};
}

}  // namespace

Family algorithms() {
    Family family;
    family.push_back(std::make_unique<FishHash>());
    family.push_back(std::make_unique<KarlsenHash>());
    return family;
}

FishAlgorithm::FishAlgorithm(AlgorithmInfo info, Coin coin) : Algorithm(std::move(info)), coin_(coin) {
    last_nonce = UINT64_MAX;
    benchmark_checks_per_second = 10;  // the reference takes milliseconds for each
    needs_much_memory = true;
}

std::unique_ptr<Verifier> FishAlgorithm::verifier(const kernels::Setup& setup) const {
    return std::make_unique<FishVerifier>(setup);
}

Needs FishAlgorithm::needs(ByteView /*input*/) const {
    Needs needs = dag::needs(dataset_shape(), dataset_owner);
    if (needs.dataset) needs.dataset->is_shared = true;
    needs.constants.push_back(static_cast<uint32_t>(coin_));
    return needs;
}

std::vector<ResourceNeed> FishAlgorithm::resources(ByteView /*input*/,
                                                   const backend::DeviceInfo& /*device*/) const {
    return {{dag::light_cache(dataset_shape(), dataset_owner)}};
}

Bytes FishAlgorithm::make_resource(const std::string& id) const {
    std::optional<Bytes> light_cache = dag::light_cache_of_id(id);
    return light_cache ? *std::move(light_cache) : Algorithm::make_resource(id);
}

std::string FishAlgorithm::nonce_text(const Position& position) const {
    return std::to_string(whole_nonce(coin_, position.input, position.nonce));
}

FishHash::FishHash()
    : FishAlgorithm({.name = "fishhash",
                     .aliases = {"ironfish", "iron"},
                     .difficulty_multiplier = difficulty_in_hashes,
                     .is_big_endian = true},
                    Coin::iron_fish) {}

KnownAnswer FishHash::known_answer() const {
    return known_share(Coin::iron_fish, Bytes(iron_fish_header_bytes), 645'892'943);
}

Position FishHash::read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const {
    const Bytes& header = arguments.data;
    if (header.size() != iron_fish_header_bytes) {
        throw std::invalid_argument(formatted("{} scans a header of {} bytes, and this has {}", name,
                                              iron_fish_header_bytes, header.size()));
    }
    const uint64_t start = nonce.value_or(load_be<uint64_t>(&header[header.size() - sizeof(uint64_t)]));
    return {with_nonce(Coin::iron_fish, header, start), static_cast<uint32_t>(start)};
}

std::string FishHash::hash_text(const Arguments& arguments) const {
    const dag::Shape shape = dataset_shape();
    const Bytes light_cache = dag::make_light_cache(shape.seed, shape.rows);
    return to_hex(fish_hash({light_cache, shape.pages, shape.parents}, arguments.data));
}

KarlsenHash::KarlsenHash()
    : FishAlgorithm({.name = "karlsenhashv2",
                     .aliases = {"karlsenv2", "karlsenhash_v2", "karlsen", "kls"},
                     // Difficulty 1 is a target of 2^224.
                     .difficulty_multiplier = 0x1p16 / 0xffff,
                     .flags = {{"--nonce", "N", "The nonce, where the input is a header's hash"},
                               {"--time", "T", "The block's time, in milliseconds since 1970"}}},
                    Coin::karlsen) {}

KnownAnswer KarlsenHash::known_answer() const {
    return known_share(Coin::karlsen, karlsen_header({}, 0, 0), 150'512'919);
}

Position KarlsenHash::read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const {
    Hash256 job_hash{};
    if (arguments.data.size() != job_hash.size()) {
        throw std::invalid_argument(
            formatted("{} takes a header's hash of 32 bytes, and this has {}", name, arguments.data.size()));
    }
    std::ranges::copy(arguments.data, job_hash.begin());
    const std::optional<uint64_t> time_ms = number_argument(arguments, "--time");
    if (!time_ms) throw std::invalid_argument(formatted("--time: {} needs the block's time", name));
    const uint64_t start = nonce_argument(*this, arguments, nonce);
    return {karlsen_header(job_hash, *time_ms, start), static_cast<uint32_t>(start)};
}

}  // namespace adit::algo::fishhash
