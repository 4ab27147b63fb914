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

TEST(Devices, AreChosenByNumberOrPciAddress) {
    const std::vector<backend::DeviceInfo> cards = {{.backend = "cuda", .pci = "0000:01:00.0"},
                                                    {.backend = "cuda", .pci = "0000:0a:00.0"},
                                                    {.backend = "cuda", .pci = "0000:0b:00.0"}};
    const auto chosen = [&](const std::vector<std::string>& wanted) {
        std::string numbers;
        const rig::Selection selection = rig::select_devices(rig::numbered(cards), wanted);
        for (const rig::Device& device : selection.devices) numbers += std::to_string(device.index);
        for (const std::string& name : selection.missing) numbers += " without " + name;
        return numbers + (selection.repeated.empty() ? "" : ", but " + selection.repeated);
    };
    EXPECT_EQ(chosen({}), "012");
    EXPECT_EQ(chosen({"2", " 0"}), "02");
    EXPECT_EQ(chosen({"0A:00.0", "00000000:0b:00.0", "0000:01:00.0"}), "012");
    EXPECT_EQ(chosen({"3", "1"}), "1 without 3");
    EXPECT_EQ(chosen({"1", "0a:00.0"}), "1, but GPU 1 is named twice");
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
