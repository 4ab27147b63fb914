#include "algo/fishhash/reference/fishhash.hpp"
#include "algo/dag/shape.hpp"
#include "support/small_fish_dataset.hpp"

namespace adit::test {
namespace {

TEST(EmulatedFishHash, OneEngineAgreesWithTheReferenceForBothCoins) {
    SmallFishDataset dataset("karlsenhashv2", {.shared_bytes = size_t{48} * 1024});
    for (const uint32_t count : {1, 45}) {
        dataset.check_scan("fishhash", count);
        dataset.check_scan("karlsenhashv2", count);
    }
}

/// Off by default, since the light cache takes long under the sanitizers. tests/system/test_iron_fish.py runs
/// it. `adit selftest` checks a known share of each coin.
class DISABLED_FishHashVectors : public testing::Test {
protected:
    static void check(const Json& record) {
        namespace fishhash = algo::fishhash;
        static const algo::dag::Shape shape = fishhash::dataset_shape();
        static const pow::Bytes light_cache = algo::dag::make_light_cache(shape.seed, shape.rows);
        static const algo::dag::Dataset dataset(light_cache, shape.pages, shape.parents);
        if (record.at("variant") == "fishhash") {
            EXPECT_EQ(pow::to_hex(fishhash::fish_hash(dataset, bytes(record.at("input")))),
                      record.at("hash"));
            return;
        }
        const auto number = [&](const char* field) {
            return std::stoull(record.at(field).get<std::string>());
        };
        const auto [hash, mix] = fishhash::karlsen_hash(
            dataset, fishhash::karlsen_header(hash256(record.at("input")), number("time"), number("nonce")));
        EXPECT_EQ(pow::to_hex(hash), record.at("hash"));
        EXPECT_EQ(pow::to_hex(mix), record.at("mix"));
    }
};

TEST_F(DISABLED_FishHashVectors, AreThoseThatTheCoinsPublish) {
    const std::string_view words = "the quick brown fox jumps over the lazy dog";
    check({{"variant", "fishhash"},
           {"input", pow::to_hex(pow::Bytes(words.begin(), words.end()))},
           {"hash", "6f4429716dc009d5d3b9775a4d6a5d58bccd9f73386bf88da7d5afdf5deb50f1"}});
    check({{"variant", "karlsenhashv2"},
           {"input", pow::to_hex(pow::Bytes(32, 42))},
           {"time", "5435345234"},
           {"nonce", "432432432"},
           {"mix", "f57e96fd7fef6accc5daacc9eaa1d012f9145da61488d884a8fa4ce6b57288be"},
           {"hash", "71e8a7ff50f4eba67fbf00af449c12e6e74b1edfc1577b59c41c77922e546f87"}});
}

TEST_F(DISABLED_FishHashVectors, AreThoseOfTheFullSet) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("fishhash", "hash")) check(record);
}

}  // namespace
}  // namespace adit::test
