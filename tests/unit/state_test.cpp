#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "api/request.hpp"
#include "platform/files.hpp"
#include "rig/incidents/incident_log.hpp"
#include "rig/power/tuning_files.hpp"
#include "rig/watchdog/watchdog_state.hpp"
#include "rig/workers/variant_memory.hpp"
#include "tune/messages.hpp"

namespace adit::test {
namespace {

namespace fs = std::filesystem;

class State : public testing::Test {
protected:
    State() { state_.path = mkdtemp(folder_.data()); }
    ~State() override { fs::remove_all(folder_); }

    std::string path(const char* name) const { return fs::path(folder_) / name; }

    std::string folder_ = fs::temp_directory_path() / "adit-XXXXXX";
    config::Config config_ =
        config::from_flags({.urls = {"stratum+tcp://pool.example:1"}, .algorithm = "quark", .user = "u"});
    platform::Loop loop_;
    platform::StateFolder state_{loop_, ""};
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

TEST_F(State, ACardsVariantIsRememberedUntilAditsVersionChanges) {
    const backend::DeviceInfo card{.backend = "cuda", .uuid = "GPU-1"};
    rig::VariantMemory(state_).remember(card, "quantus", "tensor");
    EXPECT_EQ(rig::VariantMemory(state_).recall(card, "quantus"), "tensor");
    EXPECT_EQ(rig::VariantMemory(state_).recall({.backend = "cuda", .uuid = "GPU-2"}, "quantus"), "");

    std::string text = platform::read_file(path("variants"), 1000);
    platform::replace_file(path("variants"), text.insert(text.rfind("\"}"), "-old"));
    state_.on_finding = [](const std::string& finding) { ADD_FAILURE() << finding; };
    EXPECT_EQ(rig::VariantMemory(state_).recall(card, "quantus"), "");
}

TEST_F(State, TheTuningOfLaterAlgorithmsIsKeptApartAndOutlastsARollback) {
    const tune::Trial failed{.outcome = tune::Outcome::failed};
    const tune::Record record{.plan = {.algorithms = {"QPoW", "kawpow"}},
                              .boot = "boot",
                              .searches = {{.uuid = "A", .algorithm = "kawpow"},
                                           {.uuid = "A", .algorithm = "quantus", .trials = {failed}}},
                              .hazards = {{"A cuckaroo29", {failed}}, {"A kawpow", {failed}}}};
    const auto stored = [this] {
        tune::Record loaded;
        EXPECT_EQ(rig::TuningFiles(state_).load(loaded), "");
        return loaded;
    };
    rig::TuningFiles(state_).save(record, [](auto&&...) {});
    EXPECT_THAT(platform::read_file(path("tuning"), 10'000),
                testing::Not(testing::ContainsRegex("QPoW|quantus|cuckaroo")));
    EXPECT_EQ(tune::encode(stored()), tune::encode(record));

    platform::StateFile(state_, "tuning").save(tune::encode(tune::Record{.plan = {.algorithms = {"quark"}}}));
    const tune::Record after = stored();
    EXPECT_THAT(after.plan.algorithms, testing::ElementsAre("quark"));
    EXPECT_TRUE(after.searches.empty());
    EXPECT_EQ(after.hazards.at("A quantus").size() + after.hazards.at("A cuckaroo29").size(), 2U);
}

TEST_F(State, TheNewestTextIsOnDiskWhenTheFileHasGone) {
    state_.path = path("new folder");
    {
        platform::StateFile file(state_, "name");
        for (int i = 0; i <= 100; ++i) file.save(std::to_string(i));
    }
    EXPECT_EQ(platform::StoredFile(state_.path, "name").read(), "100");
}

TEST_F(State, ItsOwnFileServesBesideALaterOneAndAfterIt) {
    const std::string later = "# adit state, format 12\nlater";
    std::ofstream(path("name")) << later;
    const platform::StoredFile file(folder_, "name");
    EXPECT_THAT(file.load([](const std::string& text) { FAIL() << text; }), testing::HasSubstr("later adit"));
    EXPECT_FALSE(file.store("own"));
    EXPECT_EQ(platform::read_file(path("name"), 100), later);
    fs::remove(path("name"));
    EXPECT_EQ(file.read(), "own");
}

TEST_F(State, IncidentsAreBoundedAndRepeatsAreCounted) {
    {
        rig::IncidentLog log(state_, config_);
        rig::Condition hot(loop_, log);
        hot.set({"hot", "GPU 0", "too hot", std::nullopt});
        for (int i = 0; i < 200; ++i) log.report({"pool", "pool a", std::to_string(i), std::nullopt});
        for (int i = 0; i < 2; ++i) log.report({"pool", "pool a", "199", std::nullopt});
        EXPECT_THAT(log.notices(), testing::ElementsAre("GPU 0: too hot"));
    }
    const std::vector<rig::Incident> all = rig::IncidentLog(state_, config_).all();
    ASSERT_EQ(all.size(), 200);
    EXPECT_TRUE(all[0].kind == "hot" && all[0].end_time && !all[0].ongoing);
    EXPECT_EQ(all[1].text, "1");
    EXPECT_EQ(all.back().count, 3);
}

TEST_F(State, ChoicesAreNeverMergedAndPushOutOnlyEachOther) {
    rig::IncidentLog log(state_, config_);
    for (int i = 0; i < 200; ++i) log.report({"pool", "pool a", std::to_string(i), std::nullopt});
    for (int i = 0; i < 70; ++i) log.report({"choice", "GPU 0", "resting", std::nullopt});
    const std::vector<rig::Incident> all = log.all();
    EXPECT_EQ(std::ranges::count(all, "choice", &rig::Incident::kind), 60);
    EXPECT_EQ(all.size(), 260);
    EXPECT_EQ(all.front().text, "0");
}

TEST(Incidents, KeepTheirDetailsWhenTheFirstReleaseHasChangedTheList) {
    const rig::Incident plain{7, "pool", "pool a", "plain"};
    const rig::Incident lasting{
        .time = 7, .kind = "pool", .subject = "pool a", .last_time = 8, .end_time = 9, .duration_s = 2};
    const rig::Incident dropped{.time = 5, .kind = "hot", .end_time = 6};
    const rig::Incident added{10, "config", "config", "added"};
    std::vector<rig::Incident> read = rig::parse_incidents(rig::stored_incidents({plain, lasting, added}));
    rig::add_details(read, rig::stored_details({dropped, plain, lasting}));
    EXPECT_EQ(rig::incidents_json(read), rig::incidents_json({plain, lasting, added}));
}

// These texts are what rigs hold. Every later version has to read them.
TEST_F(State, OpensFormat1) {
    std::ofstream(path("incidents"))
        << "# adit state, format 1\n"
        << R"([{"count":2,"kind":"xid","subject":"GPU 1","text":"Xid 31","time":1798000000}])";
    std::ofstream(path("watchdog"))
        << "# adit state, format 1\n"
        << R"({"back_offs":{"GPU-1":{"overclock":"all +0 +900;","steps":1}},"reboots":2})";
    const rig::IncidentLog log(state_, config_);
    const rig::WatchdogState memory(state_);
    EXPECT_THAT(log.all(),
                testing::ElementsAre(testing::FieldsAre(1798000000, "xid", "GPU 1", "Xid 31", 2, 1798000000,
                                                        false, std::nullopt, std::nullopt, "")));
    EXPECT_EQ(memory.reboots(), 2);
    EXPECT_THAT(memory.back_off("GPU-1"), testing::FieldsAre("all +0 +900;", 1));
}

TEST(Request, SurvivesTheSocketByteForByte) {
    const api::Request sent{api::Request::Command::trial, std::string("a\n\xff \0b", 6), 1.5};
    const std::string line = api::request_line(sent);
    EXPECT_EQ(line.find('\n'), std::string::npos);
    EXPECT_THAT(api::parse_request(line), testing::Optional(testing::FieldsAre(sent.command, sent.config_text,
                                                                               1.5, "", testing::IsEmpty())));
    for (const char* bad :
         {"", "quit", "status now", "check xyz", "trial 00", "trial nan 00", "trial 1e99 00", "trial 5x 00"})
        EXPECT_FALSE(api::parse_request(bad)) << bad;
}

}  // namespace
}  // namespace adit::test
