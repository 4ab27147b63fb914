#include "pow/reference/blake3.hpp"

#include "primitives/blake3.cuh"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

pow::Bytes counting_bytes(size_t length) {
    pow::Bytes bytes(length);
    for (size_t i = 0; i < length; ++i) bytes[i] = i % 251;
    return bytes;
}

TEST(Blake3, HashesNothing) {
    EXPECT_EQ(pow::to_hex(pow::blake3({})),
              "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262");
}

TEST(Blake3, ReproducesTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    const auto all = records("blake3", "hash");
    EXPECT_GT(all.size(), 10U);
    for (const Json& record : all) {
        EXPECT_EQ(pow::to_hex(pow::blake3_512(counting_bytes(record.at("length")))),
                  record.at("hash").get<std::string>());
    }
}

TEST(Blake3, TunedCompressionAgreesWithTheReference) {
    namespace tuned = kernels::blake3;
    std::mt19937 random(3);
    for (uint32_t length = 0; length <= 64; ++length) {
        pow::Hash512 bytes{};
        pow::fill_randomly(std::span(bytes).first(length), random);
        const tuned::Block output =
            tuned::extended(tuned::iv(), std::bit_cast<tuned::Block>(bytes), 0, length,
                            tuned::chunk_start | tuned::chunk_end | tuned::root);
        EXPECT_EQ(std::bit_cast<pow::Hash512>(output), pow::blake3_512(std::span(bytes).first(length)));
    }
}

}  // namespace
}  // namespace adit::test
