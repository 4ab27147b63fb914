#include <gmock/gmock.h>

#include <atomic>

#include "support/opencl_devices.hpp"
#include "support/small_dag.hpp"

namespace adit::test {
namespace {

/// It cuts the small dataset into four pieces.
constexpr uint64_t tiny_buffer_bytes = 20'000;

class OpenclDag : public OnEachShape {
protected:
    static void check(const char* algorithm) {
        DeviceShape shape = GetParam();
        shape.max_buffer_bytes = tiny_buffer_bytes;
        const auto device = open_device(shape);
        SmallDag dag(algorithm, {.context = device.get()});
        dag.check_items();
        for (size_t variant = 0; variant < variants_to_test(dag.engine()); ++variant) {
            SCOPED_TRACE(dag.engine().variants().at(variant));
            dag.engine().use_variant(variant);
            dag.use_program_number(0);
            for (const uint32_t count : {1, 33, 600}) dag.check_scan(count);
        }
    }
};

TEST_P(OpenclDag, EtchashAgreesWithTheReference) {
    check("etchash");
}

TEST_P(OpenclDag, KawpowAgreesWithTheReference) {
    check("kawpow");
}

INSTANTIATE_TEST_SUITE_P(Shapes, OpenclDag, testing::ValuesIn(device_shapes),
                         testing::PrintToStringParamName());

void check_programs(uint32_t first, uint32_t count) {
    const auto device = open_device();
    SmallDag dag("kawpow", {.context = device.get()});
    for (uint32_t number = first; number < first + count; ++number) dag.check_program_of(3 * number + 2, 24);
}

TEST(OpenclKawpow, FollowsItsPrograms) {
    check_programs(1'561'500, 2);
}

/// The other two differ from KawPow only in the words of their padding.
TEST(OpenclKawpow, HasFewerRegistersOrAShortSeedForItsRelatives) {
    const auto device = open_device();
    for (const char* algorithm : {"meowpow", "progpowz"}) {
        SCOPED_TRACE(algorithm);
        SmallDag(algorithm, {.context = device.get()}).check_scan(40);
    }
}

class NotingCache final : public kernels::opencl::ProgramCache {
public:
    explicit NotingCache(std::atomic<int>& builds) : builds_(builds) {}

    void with_entry(const std::string& /*key*/, bool is_lasting,
                    const std::function<std::string(const std::string&)>& use) override {
        use("");
        builds_ += is_lasting ? 0 : 1;
    }

private:
    std::atomic<int>& builds_;
};

TEST(OpenclKawpow, BuildsItsNextProgramWhileItMines) {
    std::atomic<int> builds = 0;
    cl_device_id id = backend::opencl::list_devices().at(0).id;
    kernels::opencl::Device device(id, kernels::opencl::properties_of(id),
                                   std::make_unique<NotingCache>(builds));
    SmallDag dag("kawpow", {.context = &device});
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
    while (builds < 2 && std::chrono::steady_clock::now() < deadline) {
        dag.check_scan(1);
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    ASSERT_EQ(builds, 2);
    dag.use_program_number(1);
    dag.check_scan(24, 3);
    EXPECT_EQ(builds, 2);
}

/// For a card, since each takes PoCL seconds.
TEST(DISABLED_OpenclKawpow, FollowsFortyPrograms) {
    check_programs(1'561'502, 40);
}

TEST(OpenclDataset, ThatCannotFitIsRefusedWithBothSizes) {
    const auto device = open_device();
    const pow::Bytes light_cache(algo::dag::row_bytes);
    try {
        kernels::make_engine("etchash", "opencl", {.context = device.get()})
            ->prepare({{UINT32_MAX, 256}, {light_cache}});
        FAIL() << "512 GiB were allocated";
    } catch (const kernels::DeviceError& error) {
        EXPECT_TRUE(error.permanent());
        EXPECT_THAT(
            error.what(),
            testing::MatchesRegex("the dataset needs 524288 MB of card memory, and the card has [0-9]+ MB"));
    }
}

/// For Oclgrind. KawPow reads the first 16 KB as its table.
void check_in_short(const char* algorithm, uint32_t pages) {
    const auto device = open_device({.max_buffer_bytes = 8192, .max_group = 16});
    SmallDag(algorithm, {.context = device.get()}, {}, pages).check_scan(13);
}

TEST(OpenclEtchashInShort, AgreesWithTheReference) {
    check_in_short("etchash", 67);
}

TEST(OpenclKawpowInShort, AgreesWithTheReference) {
    check_in_short("kawpow", 131);
}

}  // namespace
}  // namespace adit::test
