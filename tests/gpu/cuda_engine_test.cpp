#include "support/engine_suite.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

constexpr std::string_view cuda = "cuda";
constexpr size_t kilobyte = 1024;

const Shape shapes[] = {{"whole_card", cuda, {}},
                        {"shared_99_kb", cuda, {.shared_bytes = 99 * kilobyte}},
                        {"shared_64_kb_on_7_blocks", cuda, {.shared_bytes = 64 * kilobyte, .max_blocks = 7}},
                        {"shared_48_kb", cuda, {.shared_bytes = 48 * kilobyte}},
                        {"one_block", cuda, {.max_blocks = 1}}};

/// Too slow for the CPU backend under the sanitizers.
class LongScans : public EngineSuite {};

TEST_P(LongScans, ReproduceTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    if (algorithm_.family != "bitcoin") GTEST_SKIP() << "its vectors have a form of their own";
    for (const Json& record : records(algorithm_.name, "scan")) {
        const pow::Bytes header = bytes(record.at("input"));
        const auto start = record.at("start").get<uint32_t>();
        const auto count = record.at("count").get<uint32_t>();
        if (count / engine_->min_batch() > 2000) GTEST_SKIP() << "it takes a minute on so few blocks";
        const uint32_t filter = pow::top_word(hash256(record.at("target")));
        for (const uint32_t piece : {std::min(count, engine_->max_batch()), 100'003U}) {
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
    const pow::Bytes header = random_input(random);
    constexpr uint32_t count = 20'011;
    const kernels::Batch batch{header, 0 - count, count, 0x01ffffff};
    if (!kernels::has_engine(algorithm_.name, "cpu")) GTEST_SKIP() << "it has no engine for the CPU";
    const auto cpu = kernels::make_engine(algorithm_.name, "cpu", {});
    cpu->launch(batch);
    EXPECT_EQ(scan(batch), nonces_of(collect(*cpu)));
}

TEST_P(LongScans, FindTheSameInALargeBatchAsInItsParts) {
    const pow::Bytes header = input_of(0x5a);
    const uint32_t count = shape_.options.max_blocks < 100 ? std::min(32 * engine_->min_batch(), 1U << 16)
                                                           : std::min(engine_->max_batch(), 1U << 24);
    const auto filter = static_cast<uint32_t>(100 * algo::nonces_in_input / count);
    const std::vector<uint32_t> whole = scan({header, 0 - count, count, filter});
    EXPECT_GT(whole.size(), 50);
    for (const uint32_t nonce : whole) EXPECT_EQ(reference({header, nonce, 1, filter}).size(), 1);

    std::vector<uint32_t> parts = scan({header, 0 - count, count / 3, filter});
    std::ranges::copy(scan({header, 0 - count + count / 3, count - count / 3, filter}),
                      std::back_inserter(parts));
    EXPECT_EQ(whole, parts);
}

INSTANTIATE_TEST_SUITE_P(Cuda, LongScans,
                         testing::Combine(testing::ValuesIn(hash_engines(cuda)), testing::ValuesIn(shapes)),
                         EngineSuite::name);

}  // namespace

INSTANTIATE_TEST_SUITE_P(Cuda, EngineSuite,
                         testing::Combine(testing::ValuesIn(hash_engines(cuda)), testing::ValuesIn(shapes)),
                         EngineSuite::name);

}  // namespace adit::test
