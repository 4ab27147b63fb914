#include <future>
#include <thread>

#include "kawpow/program.hpp"
#include "support/small_dag.hpp"

namespace adit::test {
namespace {

std::vector<uint8_t> program_for_card(uint32_t number) {
    static const int architecture = backend::find("cuda")->list().front().architecture;
    return kernels::kawpow::compile(number, architecture);
}

TEST(DagKernels, AgreeWithTheReferenceAtEveryLaunchShape) {
    const std::vector<uint8_t> program = program_for_card(0);
    for (const char* algorithm : {"etchash", "kawpow"}) {
        for (const uint32_t blocks : {UINT32_MAX, 1U}) {
            SCOPED_TRACE(algorithm);
            SmallDag dag(algorithm, {.shared_bytes = size_t{48} * 1024, .max_blocks = blocks}, program);
            dag.check_items();
            for (const uint32_t count : {1, 31, 33, 600}) dag.check_scan(count);
        }
    }
}

TEST(DagPrograms, AgreeWithTheReferenceOverThreeHundredPeriods) {
    constexpr uint32_t first = 1'561'500;
    const uint32_t at_once = std::thread::hardware_concurrency();
    SmallDag dag("kawpow", {}, program_for_card(0));
    for (uint32_t number = first; number < first + 300;) {
        std::vector<std::future<std::vector<uint8_t>>> programs;
        programs.reserve(at_once);
        for (uint32_t i = 0; i < at_once; ++i)
            programs.push_back(std::async(std::launch::async, program_for_card, number + i));
        for (auto& program : programs) {
            dag.use_program(program.get());
            dag.check_scan(24, 3 * number++ + 2);
        }
    }
}

TEST(DagMemory, ADatasetThatCannotFitIsRefusedWithItsSize) {
    const pow::Bytes light_cache(algo::dag::row_bytes);
    try {
        kernels::make_engine("etchash", "cuda", {})->prepare({{UINT32_MAX, 256}, {light_cache}});
        FAIL() << "512 GiB were allocated";
    } catch (const kernels::DeviceError& error) {
        EXPECT_TRUE(error.permanent());
        EXPECT_TRUE(
            std::string(error.what()).starts_with("the dataset needs 524288 MB of card memory, and "));
    }
}

}  // namespace
}  // namespace adit::test
