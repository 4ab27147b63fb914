#include <future>
#include <thread>

#include "kawpow/program.hpp"
#include "support/small_dag.hpp"

namespace adit::test {
namespace {

namespace kawpow = kernels::kawpow;

std::vector<uint8_t> program_for_card(const kawpow::Flavor& flavor, uint32_t number) {
    static const int architecture = backend::find("cuda")->list().front().architecture;
    return kawpow::compile(flavor, number, architecture);
}

void check_launch_shapes(const char* algorithm, const std::vector<uint8_t>& program) {
    SCOPED_TRACE(algorithm);
    for (const uint32_t blocks : {UINT32_MAX, 1U}) {
        SmallDag dag(algorithm, {.shared_bytes = size_t{48} * 1024, .max_blocks = blocks}, program);
        dag.check_items();
        for (const uint32_t count : {1, 31, 33, 600}) dag.check_scan(count);
    }
}

TEST(DagKernels, AgreeWithTheReferenceAtEveryLaunchShape) {
    check_launch_shapes("etchash", {});
    for (const kawpow::Flavor& flavor : kawpow::flavors)
        check_launch_shapes(flavor.name, program_for_card(flavor, 0));
}

TEST(DagPrograms, AgreeWithTheReferenceAtSixtyFourHeightsOfEachFlavor) {
    constexpr uint32_t first = 1'440'000;
    constexpr uint32_t step = 151;
    const uint32_t at_once = std::thread::hardware_concurrency();
    for (const kawpow::Flavor& flavor : kawpow::flavors) {
        SCOPED_TRACE(flavor.name);
        SmallDag dag(flavor.name, {}, program_for_card(flavor, 0));
        for (uint32_t height = first; height < first + 64 * step;) {
            std::vector<std::future<std::vector<uint8_t>>> programs;
            programs.reserve(at_once);
            for (uint32_t i = 0; i < at_once; ++i)
                programs.push_back(std::async(std::launch::async, program_for_card, flavor,
                                              dag.program_number(height + i * step)));
            for (auto& program : programs) {
                dag.use_program(program.get());
                dag.check_scan(24, std::exchange(height, height + step));
            }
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
