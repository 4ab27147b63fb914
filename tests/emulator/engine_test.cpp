#include "support/engine_suite.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

constexpr std::string_view cuda = "cuda";
constexpr size_t kb = 1024;

const Shape shapes[] = {{"whole_card", cuda, {}},
                        {"shared_99_kb", cuda, {.shared_bytes = 99 * kb}},
                        {"shared_64_kb", cuda, {.shared_bytes = 64 * kb}},
                        {"shared_48_kb_on_one_block", cuda, {.shared_bytes = 48 * kb, .max_blocks = 1}}};

class EveryShape : public EngineSuite {};

TEST_P(EveryShape, AgreesWithTheReferenceWhenThreadsTakeSeveralNonces) {
    std::mt19937 random(4);
    const pow::Bytes header = random_input(random);
    constexpr uint32_t count = 1301;
    const kernels::Batch batch{header, 0 - count, count, 0x1fffffff};
    EXPECT_EQ(scan(batch), reference(batch));
}

INSTANTIATE_TEST_SUITE_P(Emulated, EveryShape,
                         testing::Combine(testing::ValuesIn(hash_engines(cuda)), testing::ValuesIn(shapes)),
                         EngineSuite::name);

}  // namespace

INSTANTIATE_TEST_SUITE_P(Emulated, EngineSuite,
                         testing::Combine(testing::ValuesIn(hash_engines(cuda)), testing::Values(shapes[3])),
                         EngineSuite::name);

}  // namespace adit::test
