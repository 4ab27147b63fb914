// KawPow's family and Etchash on the emulated card, where an interpreter runs the PTX of each program.
#include "dag/dag_engine.cuh"
#include "kawpow/program.hpp"
#include "kawpow/search.cuh"
#include "primitives/header.cuh"
#include "ptx_program.hpp"
#include "support/dag_records.hpp"
#include "support/small_dag.hpp"

namespace adit::test {
namespace {

namespace kawpow = kernels::kawpow;
using emulator::PtxProgram;

class InterpretedKawpow final : public kernels::dag::DagEngine {
public:
    explicit InterpretedKawpow(const kernels::EngineOptions& options) : DagEngine(options) {}

    uint32_t max_batch() const override { return 1000; }

    double prepare(const kernels::Setup& setup) override {
        flavor_ = kawpow::flavors.at(setup.constants.at(kernels::dag::flavor_constant));
        number_ = setup.constants.at(kernels::dag::program_constant);
        return DagEngine::prepare(setup);
    }

private:
    void enqueue(const kernels::Batch& batch, cudaStream_t /*stream*/, kernels::Tally tally) override {
        const PtxProgram program(kawpow::with_program(PtxProgram::frame(flavor_.registers), flavor_, number_,
                                                      number_ % 2 == 0 ? 86 : 90));
        const kawpow::Arguments arguments{kernels::header_words<kernels::dag::InputWords>(batch.input),
                                          batch.first_nonce,
                                          batch.count,
                                          batch.filter,
                                          kernels::dag::Modulus(pages() / 2),
                                          d_pieces(),
                                          tally,
                                          flavor_.padding,
                                          flavor_.has_short_seed};
        const auto run = [&](auto& registers, uint4 loaded, kawpow::Table table) {
            PtxProgram::Values values = program.first_values();
            const std::array inputs = {loaded.x, loaded.y, loaded.z, loaded.w, table.address, table.mask};
            std::ranges::copy(registers, std::ranges::copy(inputs, values.begin()).out);
            program.run(values);
            std::copy_n(&values[PtxProgram::first_register], registers.size(), registers.begin());
        };
        emulator::run_grid(1, kawpow::threads, sizeof(kawpow::Shared), [&] {
            flavor_.registers == 16 ? kawpow::search<16>(arguments, run) : kawpow::search<32>(arguments, run);
        });
    }

    kawpow::Flavor flavor_;
    uint32_t number_ = 0;
};

[[maybe_unused]] const bool registered = kawpow::register_for_each_flavor<InterpretedKawpow>();

TEST(EmulatedDag, EtchashAndItsDatasetAgreeWithTheReference) {
    SmallDag dag("etchash", {.shared_bytes = size_t{48} * 1024});
    dag.check_items();
    for (const uint32_t count : {1, 33, 300}) dag.check_scan(count);
}

TEST(EmulatedDag, KawpowsProgramsAgreeWithTheReference) {
    SmallDag dag("kawpow", {});
    dag.check_scan(70);
    for (uint32_t height = 4'685'000; height < 4'685'030; height += 3) dag.check_program_of(height, 8);
}

TEST(EmulatedDag, KawpowsRelativesAgreeWithTheReference) {
    for (const char* algorithm : {"firopow", "evrprogpow", "meowpow", "progpowz"}) {
        SCOPED_TRACE(algorithm);
        SmallDag dag(algorithm, {}, {}, 131);
        for (const uint32_t height : {1'440'001, 2'000'055}) dag.check_program_of(height, 8);
    }
}

TEST(EmulatedDag, ACardThatIsTooSmallSaysWhatItNeedsAndHas) {
    const pow::Bytes light_cache(size_t{1} << 20);
    try {
        kernels::make_engine("etchash", "cuda", {})
            ->prepare({{algo::dag::Rule{}.shape_of({624}).pages, 512}, {light_cache}});
        FAIL();
    } catch (const kernels::DeviceError& error) {
        EXPECT_TRUE(error.permanent());
        EXPECT_STREQ(error.what(), "the dataset needs 6017 MB of card memory, and 511 MB is free");
    }
}

TEST(EmulatedDag, ReducesAsTheOperatorDoes) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 10'000; ++trial) {
        const uint32_t divisor = 2 + (random() >> (1 + trial % 31));
        for (const uint32_t x : {uint32_t(random()), UINT32_MAX, UINT32_MAX / divisor * divisor, divisor - 1})
            ASSERT_EQ(kernels::dag::Modulus(divisor).reduce(x), x % divisor) << x << " % " << divisor;
    }
}

/// Off by default, since it takes a minute even without the sanitizers. tests/system/test_long_scans.py runs
/// it.
TEST(DISABLED_AllEpochs, TheReferencesReproduceTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    EXPECT_GT(check_dag_records("kawpow", algo::dag::last_epoch), 40U);
    EXPECT_GT(check_dag_records("etchash", algo::dag::last_epoch), 30U);
    for (const char* algorithm : {"ethash", "firopow", "evrprogpow", "meowpow", "progpowz"})
        EXPECT_GE(check_dag_records(algorithm, variant_records(algorithm), algo::dag::last_epoch), 2U);
}

}  // namespace
}  // namespace adit::test
