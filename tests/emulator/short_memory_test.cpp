// The modules whose card memory shrinks to what is free.
#include "card.hpp"
#include "pow/header.hpp"
#include "scanner.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

constexpr size_t mb = size_t{1} << 20;

class ShortMemory : public testing::Test {
protected:
    ~ShortMemory() override { emulator::free_memory = free_before_; }

    static std::unique_ptr<kernels::Scanner> scanner_within(size_t bytes, std::string_view algorithm) {
        emulator::free_memory = bytes;
        return kernels::make_scanner(algorithm, kernels::Backend::cuda, {});
    }

    static kernels::BatchResult scan(kernels::Scanner& scanner, const kernels::Batch& batch) {
        scanner.launch(batch);
        kernels::BatchResult result = scanner.collect(kernels::Scanner::short_nap);
        std::ranges::sort(result.candidates);
        return result;
    }

private:
    size_t free_before_ = emulator::free_memory;
};

TEST_F(ShortMemory, BatchesShrinkToFit) {
    for (const char* name : {"quark", "anime", "heavy", "mjollnir", "lyra2re", "allium", "x11"}) {
        const uint32_t ample = scanner_within(512 * mb, name)->max_batch();
        const auto scanner = scanner_within(mb / 2, name);
        EXPECT_LT(scanner->max_batch(), ample / 4) << name;

        // The last of these nonces has the last place in the buffers.
        const algo::Algorithm& algorithm = algo::find_algorithm(name);
        const pow::Bytes header = *pow::from_hex(algorithm.known_header);
        const uint32_t nonce = pow::nonce_of(header);
        const uint32_t count = scanner->max_batch();
        const kernels::Batch batch{header, nonce + 1 - count, count, pow::top_word(algorithm.hash(header))};
        EXPECT_EQ(scan(*scanner, batch).candidates, std::vector{nonce}) << name;
    }
}

TEST_F(ShortMemory, ScryptKeepsFewerRowsAndSkipsOnlyPartsOfWaves) {
    const auto scanner = scanner_within(10 * mb, "scrypt");
    const uint32_t wave = scanner->min_batch();
    ASSERT_GT(wave * mb / 8, 10 * mb);

    const pow::Bytes header(80, 3);
    kernels::Batch batch{header, 0, wave + 20, 0x7fffffff};
    std::vector<uint32_t> expected;
    for (uint32_t nonce = 0; nonce < batch.count; ++nonce) {
        if (pow::top_word(algo::find_algorithm("scrypt").hash(pow::with_nonce(header, nonce))) <=
            batch.filter)
            expected.push_back(nonce);
    }
    EXPECT_EQ(scan(*scanner, batch).candidates, expected);

    batch.exhaustive = false;
    const kernels::BatchResult result = scan(*scanner, batch);
    EXPECT_EQ(result.hashes, wave);
    std::erase_if(expected, [&](uint32_t nonce) { return nonce >= wave; });
    EXPECT_EQ(result.candidates, expected);
}

TEST_F(ShortMemory, ScryptSaysHowMuchItNeeds) {
    try {
        scanner_within(9 * mb, "scrypt");
        FAIL() << "it found room";
    } catch (const kernels::DeviceError& error) {
        EXPECT_TRUE(error.permanent());
        EXPECT_NE(std::string_view(error.what()).find("needs 10 MB"), std::string_view::npos) << error.what();
    }
}

TEST_F(ShortMemory, HeavyQueuesAllOfItsLargestBatch) {
    const auto scanner = scanner_within(mb / 4, "heavy");
    ASSERT_EQ(scanner->max_batch(), scanner->min_batch());
    const kernels::BatchResult result = scan(*scanner, {pow::Bytes(84), 0, scanner->max_batch(), UINT32_MAX});
    EXPECT_EQ(result.hashes, scanner->max_batch());
    EXPECT_TRUE(result.overflowed);
}

}  // namespace
}  // namespace adit::test
