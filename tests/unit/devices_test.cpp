#include "rig/devices.hpp"

#include <gmock/gmock.h>

namespace adit::test {
namespace {

std::vector<std::string> described(const std::vector<rig::Device>& devices) {
    std::vector<std::string> all;
    all.reserve(devices.size());
    for (const rig::Device& device : devices)
        all.push_back(device.label() + " " + device.info.backend + " " + device.info.pci);
    return all;
}

TEST(Devices, OfTwoBackendsAreUsedOnceEachAndKeepTheFirstsNumbers) {
    const rig::CardList first{
        {{.backend = "one", .pci = "5"}, {.backend = "one", .pci = "7", .problem = "too old"}}};
    const rig::CardList second{{{.backend = "two", .pci = "1", .only_if_named = true},
                                {.backend = "two", .pci = "3"},
                                {.backend = "two", .pci = "5"},
                                {.backend = "two", .pci = "7"}}};
    const std::vector<rig::Device> all = rig::numbered(rig::merged({first, second}).cards);
    EXPECT_THAT(described(rig::select_devices(all, {}).devices),
                testing::ElementsAre("GPU 0 one 5", "GPU 1 two 7", "GPU 3 two 3"));
    EXPECT_THAT(described(rig::select_devices(all, {"2"}).devices), testing::ElementsAre("GPU 2 two 1"));
}

TEST(Devices, AreMissingOnlyIfNoBackendHasOne) {
    const rig::CardList absent{.failure = "no driver", .permanent = true};
    const rig::CardList hung{.failure = "no answer"};
    EXPECT_EQ(rig::merged({absent, {{{.backend = "two"}}}}).failure, "");
    EXPECT_EQ(rig::merged({absent, hung}).failure, "no answer");
    EXPECT_TRUE(rig::merged({absent, absent}).permanent);
}

}  // namespace
}  // namespace adit::test
