#include "algo/dag/algorithm.hpp"

#include "dag/setup.hpp"
#include "platform/text.hpp"

namespace adit::algo::dag {
namespace {

class DagVerifier final : public Verifier {
public:
    DagVerifier(const DagAlgorithm& algorithm, const kernels::Setup& setup)
        : algorithm_(algorithm),
          dataset_(setup.resources.at(kernels::dag::light_cache_resource),
                   setup.constants.at(kernels::dag::pages_constant),
                   setup.constants.at(kernels::dag::parents_constant)) {}

    Proof hash(ByteView input, const kernels::Candidate& candidate) const override {
        const Result result =
            algorithm_.hash(dataset_, Input::unpacked(input).with_lower_nonce(candidate.nonce));
        return {result.number(), {result.mix.begin(), result.mix.end()}};
    }

    Bytes dataset_item(uint64_t number) const override {
        const auto bytes = bytes_of(dataset_.item(static_cast<uint32_t>(number)));
        return {bytes.begin(), bytes.end()};
    }

private:
    const DagAlgorithm& algorithm_;
    Dataset dataset_;
};

ResourceKey light_cache_of(const Epoch& epoch) {
    return {.kind = "light cache",
            .id = formatted("light-cache:{}:{}", epoch.number, epoch.seed_steps),
            .label = formatted("the light cache of epoch {}", epoch.number)};
}

}  // namespace

DagAlgorithm::DagAlgorithm(AlgorithmInfo info, const Rule& own_rule, std::string_view known_block)
    : Algorithm(std::move(info)), rule(own_rule), known_block_(known_block) {
    is_big_endian = true;
    last_nonce = UINT64_MAX;
    last_height = rule.last_height();
    flags = {{"--nonce", "N", "The nonce, where the input is a header's hash"}};
    benchmark_checks_per_second = 10;  // the reference takes milliseconds for each
    needs_much_memory = true;
}

std::unique_ptr<Verifier> DagAlgorithm::verifier(const kernels::Setup& setup) const {
    return std::make_unique<DagVerifier>(*this, setup);
}

KnownAnswer DagAlgorithm::known_answer() const {
    const Bytes input = from_hex(known_block_).value();
    // A header's hash does not show its target, but no real block's is easier than this.
    return {.position = {input, static_cast<uint32_t>(Input::unpacked(input).nonce)},
            .target = Target::from_compact(0x1d00ffff),
            .nonces_tested = 100};
}

Needs DagAlgorithm::needs(ByteView input) const {
    const Epoch epoch = rule.epoch_at(Input::unpacked(input).height);
    const uint32_t pages = epoch.pages();
    return {.dataset = DatasetInfo{.label = formatted("the dataset of epoch {}", epoch.number),
                                   .id = epoch.seed_steps,
                                   .items = pages * (page_bytes / row_bytes),
                                   .item_bytes = row_bytes},
            .constants = {pages, rule.parents}};
}

std::vector<ResourceNeed> DagAlgorithm::resources(ByteView input,
                                                  const backend::DeviceInfo& /*device*/) const {
    const uint32_t height = Input::unpacked(input).height;
    ResourceNeed need{light_cache_of(rule.epoch_at(height))};
    if (const uint32_t next = rule.next_epoch_start(height); next <= last_height)
        need.next = light_cache_of(rule.epoch_at(next));
    return {need};
}

Bytes DagAlgorithm::make_resource(const std::string& id) const {
    const auto numbers = numbers_in_id(id, "light-cache");
    if (!numbers || numbers->first > last_epoch) return Algorithm::make_resource(id);
    const Epoch epoch{numbers->first, numbers->second};
    return make_light_cache(epoch.seed(), epoch.rows());
}

Bytes DagAlgorithm::random_input(std::mt19937& random, uint32_t height) const {
    Input input = Input::unpacked(Algorithm::random_input(random, height));
    input.height = height;
    return input.packed();
}

Position DagAlgorithm::read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const {
    Input input{.height = arguments.height};
    if (arguments.data.size() != input.header_hash.size()) {
        throw std::invalid_argument(
            formatted("{} takes a header's hash of 32 bytes, and this has {}", name, arguments.data.size()));
    }
    std::ranges::copy(arguments.data, input.header_hash.begin());
    const std::optional<uint64_t> given = number_argument(arguments, "--nonce");
    if (nonce && given) throw std::invalid_argument("--nonce: a scan begins at --start");
    if (!nonce && !given) throw std::invalid_argument(formatted("--nonce: {} needs it", name));
    input.nonce = nonce ? *nonce : *given;
    return {input.packed(), static_cast<uint32_t>(input.nonce)};
}

std::string DagAlgorithm::nonce_text(const Position& position) const {
    return std::to_string(Input::unpacked(position.input).with_lower_nonce(position.nonce).nonce);
}

std::optional<std::pair<uint32_t, uint32_t>> numbers_in_id(const std::string& id, std::string_view prefix) {
    const std::vector<std::string> parts = platform::split(id, ':');
    if (parts.size() != 3 || parts[0] != prefix) return std::nullopt;
    return std::pair(platform::parse_number(parts[1], 0U, UINT32_MAX),
                     platform::parse_number(parts[2], 0U, UINT32_MAX));
}

}  // namespace adit::algo::dag
