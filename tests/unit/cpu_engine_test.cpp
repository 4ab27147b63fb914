#include "support/engine_suite.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

INSTANTIATE_TEST_SUITE_P(Cpu, EngineSuite,
                         testing::Combine(testing::ValuesIn(hash_engines("cpu")),
                                          testing::Values(Shape{"cpu", "cpu", {}})),
                         EngineSuite::name);

}  // namespace adit::test
