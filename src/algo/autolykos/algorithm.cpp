#include "algo/autolykos/algorithm.hpp"

#include "algo/autolykos/reference/autolykos2.hpp"
#include "autolykos/setup.hpp"
#include "platform/format.hpp"

namespace adit::algo::autolykos {
namespace {

using namespace kernels::autolykos;

class TableVerifier final : public Verifier {
public:
    explicit TableVerifier(const kernels::Setup& setup)
        : table_{setup.constants.at(height_constant), setup.constants.at(entries_constant)} {}

    Proof hash(ByteView packed, const kernels::Candidate& candidate) const override {
        const dag::Input input = dag::Input::unpacked(packed).with_lower_nonce(candidate.nonce);
        return {reversed(autolykos::hash(table_, input.header_hash, input.nonce))};
    }

    Bytes dataset_item(uint64_t number) const override {
        const Hash256 entry = table_.entry(static_cast<uint32_t>(number));
        return {entry.rbegin(), entry.rend()};
    }

private:
    Table table_;
};

}  // namespace

Family algorithms() {
    Family family;
    family.push_back(std::make_unique<Autolykos2>(
        AlgorithmInfo{.name = "autolykos2",
                      .aliases = {"autolykos", "autolykosv2", "ergo", "erg"},
                      .last_height = 9'999'999},
        // Ergo's block 500,012, whose table has the least size
        "21098a45fe5ec2e9b1087e8b248e810a770fe0200a1f8a211ace97faa9813e7bc044eb7d2a0032122ca10700"));
    return family;
}

std::unique_ptr<Verifier> Autolykos2::verifier(const kernels::Setup& setup) const {
    return std::make_unique<TableVerifier>(setup);
}

Needs Autolykos2::needs(ByteView input) const {
    const uint32_t marked = dag::Input::unpacked(input).height;
    const uint32_t height = marked & ~is_from_pool;
    return {.dataset = DatasetInfo{.label = formatted("the table of block {}", height),
                                   .id = height,
                                   .items = entries_at(height),
                                   .item_bytes = entry_bytes,
                                   .lasts_one_block = true},
            .constants = {height, entries_at(height), marked != height ? entries_at(height + 1) : 0}};
}

uint32_t Autolykos2::height_at(int64_t seconds_since_1970) const {
    // 24 December 2026
    constexpr int64_t known_time = 1'798'070'400;
    constexpr int64_t known_height = 1'945'600;
    constexpr int64_t seconds_per_block = 120;
    const int64_t blocks = (std::max(seconds_since_1970, known_time) - known_time) / seconds_per_block;
    return static_cast<uint32_t>(std::min<int64_t>(known_height + blocks, last_height));
}

Target Autolykos2::read_target(std::string_view hex) const {
    return strict_target_argument(Algorithm::read_target(hex));
}

}  // namespace adit::algo::autolykos
