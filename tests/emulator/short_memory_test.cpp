// The modules whose card memory shrinks to what is free.
#include "algo/bitcoin/reference/header.hpp"
#include "card.hpp"
#include "support/engines.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

constexpr size_t mb = size_t{1} << 20;

class ShortMemory : public testing::Test {
protected:
    ~ShortMemory() override { emulator::free_memory = free_before_; }

    static std::unique_ptr<kernels::Engine> engine_within(size_t bytes, std::string_view algorithm) {
        emulator::free_memory = bytes;
        return kernels::make_engine(algorithm, "cuda", {});
    }

    static kernels::BatchResult scan(kernels::Engine& engine, const kernels::Batch& batch) {
        engine.launch(batch);
        return collect(engine);
    }

private:
    size_t free_before_ = emulator::free_memory;
};

TEST_F(ShortMemory, BatchesShrinkToFit) {
    for (const char* name : {"quark", "anime", "heavy", "mjollnir", "lyra2re", "allium", "x11"}) {
        const uint32_t ample = engine_within(512 * mb, name)->max_batch();
        const auto engine = engine_within(mb / 2, name);
        EXPECT_LT(engine->max_batch(), ample / 4) << name;

        // The last of these nonces has the last place in the buffers.
        const auto& algorithm = header_algorithm(name);
        const pow::Bytes& header = algorithm.known_header;
        const uint32_t nonce = algo::bitcoin::nonce_of(header);
        const uint32_t count = engine->max_batch();
        const kernels::Batch batch{header, nonce + 1 - count, count, pow::top_word(algorithm.hash(header))};
        EXPECT_EQ(nonces_of(scan(*engine, batch)), std::vector{nonce}) << name;
    }
}

TEST_F(ShortMemory, ScryptKeepsFewerRowsAndSkipsOnlyPartsOfWaves) {
    const auto engine = engine_within(10 * mb, "scrypt");
    const uint32_t wave = engine->min_batch();
    ASSERT_GT(wave * mb / 8, 10 * mb);

    const pow::Bytes header(80, 3);
    kernels::Batch batch{header, 0, wave + 20, 0x7fffffff};
    std::vector<uint32_t> expected;
    for (uint32_t nonce = 0; nonce < batch.count; ++nonce) {
        if (pow::top_word(header_algorithm("scrypt").hash(algo::bitcoin::with_nonce(header, nonce))) <=
            batch.filter)
            expected.push_back(nonce);
    }
    EXPECT_EQ(nonces_of(scan(*engine, batch)), expected);

    batch.exhaustive = false;
    const kernels::BatchResult result = scan(*engine, batch);
    EXPECT_EQ(result.work, wave);
    std::erase_if(expected, [&](uint32_t nonce) { return nonce >= wave; });
    EXPECT_EQ(nonces_of(result), expected);
}

TEST_F(ShortMemory, ScryptSaysHowMuchItNeeds) {
    try {
        engine_within(9 * mb, "scrypt");
        FAIL() << "it found room";
    } catch (const kernels::DeviceError& error) {
        EXPECT_TRUE(error.permanent());
        EXPECT_NE(std::string_view(error.what()).find("needs 10 MB"), std::string_view::npos) << error.what();
    }
}

TEST_F(ShortMemory, HeavyQueuesAllOfItsLargestBatch) {
    const auto engine = engine_within(mb / 4, "heavy");
    ASSERT_EQ(engine->max_batch(), engine->min_batch());
    const kernels::BatchResult result = scan(*engine, {pow::Bytes(84), 0, engine->max_batch(), UINT32_MAX});
    EXPECT_EQ(result.work, engine->max_batch());
    EXPECT_TRUE(result.overflowed);
}

}  // namespace
}  // namespace adit::test
