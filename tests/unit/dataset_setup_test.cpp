// The scan loop's way to a dataset, on the CPU backend with a light cache of a few rows.
#include "support/shared_data.hpp"
#include "worker/scan_loop.hpp"
#include "worker/scanners.hpp"

namespace adit::test {
namespace {

struct DagDevice {
    size_t datasets = 0;
    size_t alive = 0;
    std::vector<std::string> programs;
    bool bad_items = false;
    bool bad_results = false;
};

/// Its dataset takes four steps.
class SpoilableDagScanner final : public kernels::Scanner, kernels::Dataset {
public:
    SpoilableDagScanner(const algo::Algorithm& algorithm, const kernels::DatasetRecipe& recipe,
                        DagDevice& device)
        : real_(worker::choose_scanner(algorithm, kernels::Backend::cpu, {.dataset = recipe})),
          device_(device) {
        ++device_.datasets;
        EXPECT_EQ(++device_.alive, 1U) << "two datasets at once";
    }
    ~SpoilableDagScanner() override { --device_.alive; }

    uint32_t min_batch() const override { return 1; }
    uint32_t max_batch() const override { return 1; }
    Dataset* dataset() override { return this; }
    double build_more() override { return built_ += 0.25; }
    Item item(uint32_t number) const override {
        return real_->dataset()->item(number + (device_.bad_items ? 1 : 0));
    }
    void use_program(std::span<const uint8_t> code) override {
        device_.programs.emplace_back(code.begin(), code.end());
    }

    void launch(const kernels::Batch& batch) override {
        EXPECT_EQ(built_, 1);
        real_->launch(batch);
    }

    kernels::BatchResult collect(std::chrono::nanoseconds nap) override {
        kernels::BatchResult result = real_->collect(nap);
        if (device_.bad_results && result.hashes == 1) result.candidates.push_back(12345);
        return result;
    }

private:
    std::unique_ptr<kernels::Scanner> real_;
    DagDevice& device_;
    double built_ = 0;
};

class DatasetSetup : public testing::Test {
protected:
    void seal_light_cache() {
        std::mt19937 random(1);
        platform::fill_and_seal(light_cache_.path(), random_bytes(random, 53 * pow::dag::row_bytes));
    }

    void give(uint32_t height, const std::string& program = "", uint64_t count = 1) {
        loop_.handle(worker::Work{.id = height,
                                  .algorithm = program.empty() ? "etchash" : "kawpow",
                                  .header = pow::dag::Input{.height = height}.packed(),
                                  .target = pow::Target::easiest(),
                                  .count = count,
                                  .light_cache = light_cache_.path(),
                                  .program = program});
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
    worker::ScanLoop loop_{
        {.make_scanner =
             [this](const algo::Algorithm& algorithm, const kernels::DatasetRecipe& recipe) {
                 return std::make_unique<SpoilableDagScanner>(algorithm, recipe, device_);
             },
         .report = [this](const worker::Report& report) { reports_.push_back(report); },
         .poll_commands = [] {},
         .now = [this] { return now_; }}};
};

TEST_F(DatasetSetup, WaitsForTheLightCacheAndSaysHowFarItIs) {
    give(30'000);
    loop_.step();
    EXPECT_EQ(device_.datasets, 0U);
    seal_light_cache();
    finish();

    const auto said = reported<worker::Preparing>();
    EXPECT_EQ(said.front().text(), "waiting for the light cache of epoch 1");
    EXPECT_EQ(said.back().text(), "building the dataset of epoch 1, 1.01 GiB: 75%");
    ASSERT_EQ(reported<worker::Found>().size(), 1U);
    EXPECT_EQ(reported<worker::Found>()[0].solution.size(), 32U);
}

TEST_F(DatasetSetup, WorkThatIsDroppedMeanwhileIsDoneAndTheBuildGoesOnForTheNext) {
    seal_light_cache();
    give(0);
    loop_.step();
    loop_.handle(worker::DropWork{});
    EXPECT_EQ(reported<worker::Done>().size(), 1U);
    give(1);
    finish();
    EXPECT_EQ(device_.datasets, 1U);
}

TEST_F(DatasetSetup, BuildsNoPartOfADatasetWithoutLeaveForThatWork) {
    seal_light_cache();
    const auto ask = [&](uint64_t id) {
        loop_.handle(worker::Work{.id = id,
                                  .algorithm = "etchash",
                                  .header = pow::dag::Input{}.packed(),
                                  .target = pow::Target::easiest(),
                                  .count = 1,
                                  .light_cache = light_cache_.path(),
                                  .may_build = false});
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

TEST_F(DatasetSetup, FollowsTheHeightBothWaysAndBuildsOnlyForAnotherEpoch) {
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

TEST_F(DatasetSetup, ADatasetThatIsBuiltWrongIsNeverMinedOn) {
    seal_light_cache();
    device_.bad_items = true;
    give(0);
    EXPECT_THROW(finish(), kernels::DeviceError);
    EXPECT_TRUE(reported<worker::Found>().empty());
}

TEST_F(DatasetSetup, AWrongResultLeadsToARebuildOnceInTenMinutes) {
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

}  // namespace
}  // namespace adit::test
