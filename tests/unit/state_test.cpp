#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "api/request.hpp"
#include "platform/files.hpp"
#include "rig/incident_log.hpp"
#include "rig/watchdog_memory.hpp"

namespace adit::test {
namespace {

namespace fs = std::filesystem;

class State : public testing::Test {
protected:
    State() { mkdtemp(folder_.data()); }
    ~State() override { fs::remove_all(folder_); }

    std::string path(const char* name) const { return fs::path(folder_) / name; }

    std::string folder_ = fs::temp_directory_path() / "adit-XXXXXX";
    config::Config config_ =
        config::from_flags({.urls = {"stratum+tcp://pool.example:1"}, .algorithm = "quark", .user = "u"});
};

TEST_F(State, AReplacedFileKeepsItsModeAndItsLink) {
    std::ofstream(path("real")) << "old";
    fs::permissions(path("real"), fs::perms{0640});
    fs::create_symlink("real", path("link"));
    platform::replace_file(path("link"), "new");
    EXPECT_TRUE(fs::is_symlink(path("link")));
    EXPECT_EQ(platform::read_file(path("real"), 10), "new");
    EXPECT_EQ(fs::status(path("real")).permissions(), fs::perms{0640});
}

TEST_F(State, TheNewestTextIsOnDiskWhenTheLoopHasEnded) {
    {
        platform::Loop loop;
        platform::StateFile file(loop, path("new folder"), "name",
                                 [](const std::string& text) { FAIL() << text; });
        for (int i = 0; i <= 100; ++i) file.save(std::to_string(i));
    }
    EXPECT_EQ(platform::read_state(path("new folder"), "name"), "100");
}

TEST_F(State, IncidentsAreBoundedAndRepeatsAreCounted) {
    std::deque<rig::Incident> full;
    for (int i = 0; i < 200; ++i) full.push_back({1798000000, "pool", "pool a", std::to_string(i)});
    std::ofstream(path("incidents")) << "# adit state, format 1\n" << rig::incidents_json(full);
    {
        platform::Loop loop;
        rig::IncidentLog log(loop, folder_, config_);
        for (int i = 0; i < 3; ++i) log.report("pool", "pool a", "200");
    }
    platform::Loop loop;
    const rig::IncidentLog log(loop, folder_, config_);
    ASSERT_EQ(log.all().size(), 200);
    EXPECT_EQ(log.all().front().text, "1");
    EXPECT_EQ(log.all().back().count, 3);
}

// These texts are what rigs hold. Every later version has to read them.
TEST_F(State, OpensFormat1) {
    std::ofstream(path("incidents"))
        << "# adit state, format 1\n"
        << R"([{"count":2,"kind":"xid","subject":"GPU 1","text":"Xid 31","time":1798000000}])";
    std::ofstream(path("watchdog"))
        << "# adit state, format 1\n"
        << R"({"back_offs":{"GPU-1":{"overclock":"all +0 +900;","steps":1}},"reboots":2})";
    platform::Loop loop;
    rig::IncidentLog log(loop, folder_, config_);
    const rig::WatchdogMemory memory(loop, folder_, log.state_trouble());
    EXPECT_THAT(log.all(), testing::ElementsAre(testing::FieldsAre(1798000000, "xid", "GPU 1", "Xid 31", 2)));
    EXPECT_EQ(memory.reboots(), 2);
    EXPECT_THAT(memory.back_off("GPU-1"), testing::FieldsAre("all +0 +900;", 1));
}

TEST(Request, SurvivesTheSocketByteForByte) {
    const api::Request sent{api::Request::Command::trial, std::string("a\n\xff \0b", 6), 1.5};
    const std::string line = api::request_line(sent);
    EXPECT_EQ(line.find('\n'), std::string::npos);
    EXPECT_THAT(api::parse_request(line),
                testing::Optional(testing::FieldsAre(sent.command, sent.config_text, 1.5, "")));
    for (const char* bad :
         {"", "quit", "status now", "check xyz", "trial 00", "trial nan 00", "trial 1e99 00", "trial 5x 00"})
        EXPECT_FALSE(api::parse_request(bad)) << bad;
}

}  // namespace
}  // namespace adit::test
