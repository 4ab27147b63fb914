// The scan loop's way to a dataset, on the CPU backend with a light cache of a few rows.
#include <gmock/gmock.h>

#include "algo/dag/algorithm.hpp"
#include "support/shared_data.hpp"
#include "worker/engines.hpp"
#include "worker/scan_loop.hpp"

namespace adit::test {
namespace {

struct DagDevice {
    size_t datasets = 0;
    size_t alive = 0;
    std::vector<std::string> programs;
    int compiling_steps = 0;
    size_t batches = 0;
    size_t items_read = 0;
    bool builds_ahead = false;
    bool hangs = false;
    bool bad_items = false;
    bool bad_results = false;
};

bool lasts_one_block(const algo::Algorithm& algorithm) {
    const auto dataset = algorithm.needs(algorithm.known_answer().position.input).dataset;
    return dataset && dataset->lasts_one_block;
}

/// Its dataset takes four steps.
class SpoilableDagEngine final : public kernels::Engine {
public:
    SpoilableDagEngine(const algo::Algorithm& algorithm, DagDevice& device)
        : real_(worker::choose_engine(algorithm, "cpu", {})),
          device_(device),
          builds_for_each_setup_(lasts_one_block(algorithm)) {
        ++device_.datasets;
        EXPECT_EQ(++device_.alive, 1U) << "two datasets at once";
    }
    ~SpoilableDagEngine() override { --device_.alive; }

    uint32_t min_batch() const override { return 1; }
    uint32_t max_batch() const override { return 1; }

    bool is_compiling() const override { return is_compiling_; }

    double prepare(const kernels::Setup& setup) override {
        is_compiling_ = device_.compiling_steps-- > 0;
        if (is_compiling_) return 0;
        if (device_.hangs) return built_;
        if (builds_for_each_setup_ && std::exchange(constants_, setup.constants) != setup.constants)
            built_ = device_.builds_ahead ? 1 : 0;
        built_ = std::min(built_ + 0.25, 1.0);
        if (built_ < 1) return built_;
        if (setup.resources.size() > 1)
            device_.programs.emplace_back(setup.resources[1].begin(), setup.resources[1].end());
        return real_->prepare(setup);
    }

    pow::Bytes read_dataset(uint64_t offset, size_t size) const override {
        ++device_.items_read;
        return real_->read_dataset(offset + (device_.bad_items ? size : 0), size);
    }

    void launch(const kernels::Batch& batch) override {
        EXPECT_EQ(built_, 1);
        ++device_.batches;
        real_->launch(batch);
    }

    std::optional<kernels::BatchResult> poll() override {
        kernels::BatchResult result = real_->poll().value();
        if (device_.bad_results && result.work == 1) result.candidates.push_back({12345});
        return result;
    }

private:
    std::unique_ptr<kernels::Engine> real_;
    DagDevice& device_;
    bool builds_for_each_setup_;
    std::vector<uint32_t> constants_;
    double built_ = 0;
    bool is_compiling_ = false;
};

class EngineSetup : public testing::Test {
protected:
    void seal_light_cache() {
        std::mt19937 random(1);
        platform::fill_and_seal(light_cache_.path(), random_bytes(random, 53 * algo::dag::row_bytes));
    }

    void give(uint32_t height, const std::string& program = "", uint64_t count = 1) {
        std::vector<worker::ResourceFile> resources = {light_cache()};
        if (!program.empty()) resources.push_back({program, "its program", program});
        loop_.handle(worker::Work{.id = height,
                                  .algorithm = program.empty() ? "etchash" : "kawpow",
                                  .input = algo::dag::Input{.height = height}.packed(),
                                  .target = pow::Target::easiest(),
                                  .count = count,
                                  .resources = resources});
    }

    void give_without_permission(uint64_t id) {
        loop_.handle(worker::Work{.id = id,
                                  .algorithm = "etchash",
                                  .input = algo::dag::Input{}.packed(),
                                  .target = pow::Target::easiest(),
                                  .count = 1,
                                  .resources = {light_cache()},
                                  .may_build = false});
    }

    worker::ResourceFile light_cache() const {
        return {"cache", "the light cache of epoch 1", light_cache_.path()};
    }

    void finish() {
        while (loop_.busy()) loop_.step();
    }

    template <class Content>
    std::vector<Content> reported() const {
        std::vector<Content> all;
        for (const worker::Report& report : reports_) {
            if (const auto* content = std::get_if<Content>(&report)) all.push_back(*content);
        }
        return all;
    }

    platform::SealedFile light_cache_;
    DagDevice device_;
    Instant now_;
    std::vector<worker::Report> reports_;
    worker::ScanLoop loop_{{.make_engine =
                                [this](const algo::Algorithm& algorithm) {
                                    return std::make_unique<SpoilableDagEngine>(algorithm, device_);
                                },
                            .report = [this](const worker::Report& report) { reports_.push_back(report); },
                            .poll_commands = [] {},
                            .now = [this] { return now_; }}};
};

TEST_F(EngineSetup, ABuildThatStandsStillIsAFaultButAPauseOrACompilerIsNot) {
    const auto step_for = [this](int seconds) {
        for (int second = 0; second < seconds; ++second) {
            now_ += std::chrono::seconds(1);
            loop_.step();
        }
    };
    seal_light_cache();
    give(0);
    device_.compiling_steps = 200;
    step_for(201);
    device_.hangs = true;
    step_for(60);
    now_ += std::chrono::hours(1);
    step_for(55);
    EXPECT_THAT([&] { step_for(10); },
                testing::ThrowsMessage<kernels::DeviceError>(testing::HasSubstr("stood still")));
}

TEST_F(EngineSetup, WaitsForTheLightCacheAndSaysHowFarItIs) {
    give(30'000);
    loop_.step();
    EXPECT_EQ(device_.datasets, 0U);
    seal_light_cache();
    finish();

    const auto said = reported<worker::Preparing>();
    EXPECT_EQ(said.front().text(), "waiting for the light cache of epoch 1");
    EXPECT_EQ(said.back().text(), "building the dataset of epoch 1, 1.01 GiB: 75%");
    ASSERT_EQ(reported<worker::Found>().size(), 1U);
    EXPECT_EQ(reported<worker::Found>()[0].data.size(), 32U);
}

TEST_F(EngineSetup, KeepsADatasetOnlyForAnAlgorithmThatSharesItAndWhileItIsSound) {
    seal_light_cache();
    const auto mine = [&](const char* algorithm) {
        const algo::Position known = algo::find(algorithm).known_answer().position;
        loop_.handle(worker::Work{.algorithm = algorithm,
                                  .input = known.input,
                                  .target = pow::Target::easiest(),
                                  .count = 1,
                                  .resources = {light_cache()}});
        finish();
        return device_.datasets;
    };
    EXPECT_EQ(mine("fishhash"), 1U);
    device_.bad_results = true;
    EXPECT_EQ(mine("fishhash"), 1U);
    device_.bad_results = false;
    EXPECT_EQ(mine("karlsenhashv2"), 2U);
    EXPECT_EQ(mine("fishhash"), 2U);
    give(0);
    finish();
    EXPECT_EQ(device_.datasets, 3U);
    EXPECT_EQ(reported<worker::Found>().size(), 5U);
}

TEST_F(EngineSetup, WorkThatIsDroppedMeanwhileIsDoneAndTheBuildGoesOnForTheNext) {
    seal_light_cache();
    give(0);
    loop_.step();
    loop_.handle(worker::DropWork{});
    EXPECT_EQ(reported<worker::Done>().size(), 1U);
    give(1);
    finish();
    EXPECT_EQ(device_.datasets, 1U);
}

TEST_F(EngineSetup, AsksForPermissionAgainWhicheverStepANewJobInterrupts) {
    seal_light_cache();
    device_.compiling_steps = 3;
    for (uint64_t id = 1; id <= 7; ++id) {
        loop_.handle(worker::DropWork{});
        give_without_permission(id);
        loop_.step();
        ASSERT_EQ(reported<worker::Preparing>().back().asks_to_build, id);
        loop_.handle(worker::BuildDataset{id});
        loop_.step();
    }
    finish();
    EXPECT_EQ(reported<worker::Found>().size(), 1U);
}

TEST_F(EngineSetup, BuildsNoPartOfADatasetWithoutPermissionForThatWork) {
    seal_light_cache();
    const auto ask = [&](uint64_t id) {
        give_without_permission(id);
        for (int step = 0; step < 8; ++step) loop_.step();
    };
    ask(1);
    EXPECT_EQ(device_.datasets, 0U);
    loop_.handle(worker::BuildDataset{1});
    loop_.step();
    EXPECT_EQ(device_.datasets, 1U);

    loop_.handle(worker::DropWork{});
    ask(2);
    EXPECT_TRUE(loop_.busy());
    loop_.handle(worker::BuildDataset{2});
    finish();
    EXPECT_EQ(device_.datasets, 1U);
}

TEST_F(EngineSetup, FollowsTheHeightBothWaysAndBuildsOnlyForAnotherEpoch) {
    seal_light_cache();
    const std::array<platform::SealedFile, 3> programs;
    for (size_t i = 0; i < programs.size(); ++i)
        platform::fill_and_seal(programs[i].path(), pow::Bytes{static_cast<uint8_t>('a' + i)});
    for (const uint32_t height : {7494, 7496, 7497, 7496, 7500, 7499})
        give(height, programs[(height - 7494) / 3].path());
    finish();
    EXPECT_EQ(device_.programs, (std::vector<std::string>{"a", "b", "a", "c", "b"}));
    EXPECT_EQ(device_.datasets, 3U);
    EXPECT_EQ(reported<worker::Found>().size(), 6U);
}

TEST_F(EngineSetup, ADatasetThatIsBuiltWrongIsNeverMinedOn) {
    seal_light_cache();
    device_.bad_items = true;
    give(0);
    EXPECT_THROW(finish(), kernels::DeviceError);
    EXPECT_TRUE(reported<worker::Found>().empty());
}

TEST_F(EngineSetup, AWrongResultLeadsToARebuildOnceInTenMinutes) {
    seal_light_cache();
    device_.bad_results = true;
    give(0, "", 8);
    finish();
    EXPECT_EQ(device_.datasets, 2U);
    now_ += std::chrono::minutes(10);
    give(0, "", 8);
    finish();
    EXPECT_EQ(device_.datasets, 3U);
}

/// For the first algorithm whose dataset lasts one block.
class EngineSetupOfOneBlock : public EngineSetup {
protected:
    void SetUp() override {
        const auto found = std::ranges::find_if(
            algo::all(), [](const algo::Algorithm* algorithm) { return lasts_one_block(*algorithm); });
        ASSERT_NE(found, algo::all().end());
        algorithm_ = *found;
    }

    void give_block(uint32_t height) {
        loop_.handle(worker::DropWork{});
        loop_.handle(worker::Work{.id = ++works_,
                                  .algorithm = std::string(algorithm_->name),
                                  .input = algorithm_->random_input(random_, height),
                                  .target = pow::Target::easiest(),
                                  .count = 1,
                                  .may_build = false});
    }

    void mine_block(uint32_t height) {
        reports_.clear();
        device_.batches = device_.items_read = 0;
        give_block(height);
        finish();
    }

    const algo::Algorithm* algorithm_ = nullptr;
    std::mt19937 random_{3};
    uint64_t works_ = 0;
};

TEST_F(EngineSetupOfOneBlock, KeepsItsEngineAndChecksEachDatasetWithNoTrialAndNoNews) {
    mine_block(1);
    EXPECT_EQ(device_.batches, 2U);
    EXPECT_FALSE(reported<worker::Preparing>().back().is_routine);
    // On, back, to a larger dataset, and back again.
    for (const uint32_t height : {2U, 1U, algorithm_->last_height, 1U}) {
        mine_block(height);
        EXPECT_EQ(reported<worker::Found>().size(), 1U);
        EXPECT_EQ(device_.batches, 1U);
        EXPECT_EQ(device_.items_read, 32U);
        ASSERT_EQ(reported<worker::Preparing>().size(), 3U);
        for (const worker::Preparing& said : reported<worker::Preparing>())
            EXPECT_TRUE(said.is_routine && said.asks_to_build == 0);
    }
    mine_block(1);
    EXPECT_EQ(device_.items_read, 0U);
    EXPECT_EQ(device_.datasets, 1U);
}

TEST_F(EngineSetupOfOneBlock, ADatasetThatWasBuiltAheadIsCheckedInSilenceAndAWrongOneIsNeverMinedOn) {
    mine_block(1);
    device_.builds_ahead = true;
    mine_block(2);
    EXPECT_TRUE(reported<worker::Preparing>().empty());
    device_.bad_items = true;
    EXPECT_THROW(mine_block(3), kernels::DeviceError);
    EXPECT_EQ(device_.batches, 0U);
}

TEST_F(EngineSetupOfOneBlock, ABlockThatComesAtAnyStepIsMinedOnItsOwnDataset) {
    // The first interrupts the trial.
    uint32_t height = 0;
    for (const int steps : {4, 1, 3, 4}) {
        give_block(++height);
        for (int step = 0; step < steps; ++step) loop_.step();
        mine_block(++height);
        ASSERT_EQ(reported<worker::Found>().size(), 1U);
        EXPECT_EQ(reported<worker::Found>()[0].work_id, works_);
        EXPECT_EQ(device_.items_read, 32U);
    }
    EXPECT_EQ(device_.datasets, 1U);
}

TEST_F(EngineSetupOfOneBlock, ARoutineBuildThatHangsFallsSilent) {
    mine_block(1);
    reports_.clear();
    give_block(2);
    loop_.step();
    device_.hangs = true;
    for (int step = 0; step < 5; ++step, now_ += std::chrono::seconds(1)) loop_.step();
    EXPECT_EQ(reported<worker::Preparing>().size(), 1U);
}

}  // namespace
}  // namespace adit::test
