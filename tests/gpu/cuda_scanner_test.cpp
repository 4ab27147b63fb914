#include "pow/header.hpp"
#include "support/scanner_suite.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

constexpr kernels::Backend cuda = kernels::Backend::cuda;
constexpr size_t kb = 1024;

const Shape shapes[] = {{"whole_card", cuda, {}},
                        {"shared_99_kb", cuda, {.shared_bytes = 99 * kb}},
                        {"shared_64_kb_on_7_blocks", cuda, {.shared_bytes = 64 * kb, .max_blocks = 7}},
                        {"shared_48_kb", cuda, {.shared_bytes = 48 * kb}},
                        {"one_block", cuda, {.max_blocks = 1}}};

/// Too slow for the CPU backend under the sanitizers.
class LongScans : public ScannerSuite {};

TEST_P(LongScans, ReproduceTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records(algorithm_.name, "scan")) {
        const pow::Bytes header = bytes(record.at("input"));
        const auto start = record.at("start").get<uint32_t>();
        const auto count = record.at("count").get<uint32_t>();
        if (count / scanner_->min_batch() > 2000) GTEST_SKIP() << "it takes a minute on so few blocks";
        const uint32_t filter = pow::top_word(hash256(record.at("target")));
        for (const uint32_t piece : {std::min(count, scanner_->max_batch()), 100'003U}) {
            std::vector<uint32_t> found;
            for (uint32_t done = 0; done < count; done += piece) {
                std::ranges::copy(scan({header, start + done, std::min(piece, count - done), filter}),
                                  std::back_inserter(found));
            }
            EXPECT_EQ(found, record.at("nonces").get<std::vector<uint32_t>>()) << "in pieces of " << piece;
        }
    }
}

TEST_P(LongScans, AgreeWithTheCpuBackendUpToTheLastNonce) {
    std::mt19937 random(4);
    const pow::Bytes header = random_bytes(random, algorithm_.header_size());
    constexpr uint32_t count = 20'011;
    const kernels::Batch batch{header, 0 - count, count, 0x01ffffff};
    const auto cpu = kernels::make_scanner(algorithm_.name, kernels::Backend::cpu, {});
    cpu->launch(batch);
    EXPECT_EQ(scan(batch), cpu->collect(kernels::Scanner::short_nap).candidates);
}

TEST_P(LongScans, FindTheSameInALargeBatchAsInItsParts) {
    const pow::Bytes header(algorithm_.header_size(), 0x5a);
    const uint32_t count = shape_.options.max_blocks < 100 ? std::min(32 * scanner_->min_batch(), 1U << 16)
                                                           : std::min(scanner_->max_batch(), 1U << 24);
    const auto filter = static_cast<uint32_t>(100 * pow::nonces_in_header / count);
    const std::vector<uint32_t> whole = scan({header, 0 - count, count, filter});
    EXPECT_GT(whole.size(), 50);
    for (const uint32_t nonce : whole) EXPECT_EQ(reference({header, nonce, 1, filter}).size(), 1);

    std::vector<uint32_t> parts = scan({header, 0 - count, count / 3, filter});
    std::ranges::copy(scan({header, 0 - count + count / 3, count - count / 3, filter}),
                      std::back_inserter(parts));
    EXPECT_EQ(whole, parts);
}

INSTANTIATE_TEST_SUITE_P(Cuda, LongScans,
                         testing::Combine(testing::ValuesIn(algorithm_names()), testing::ValuesIn(shapes)),
                         ScannerSuite::name);

}  // namespace

INSTANTIATE_TEST_SUITE_P(Cuda, ScannerSuite,
                         testing::Combine(testing::ValuesIn(algorithm_names()), testing::ValuesIn(shapes)),
                         ScannerSuite::name);

}  // namespace adit::test
