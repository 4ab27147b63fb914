#include "worker/scan_loop.hpp"

#include <queue>

#include "algo/bitcoin/reference/header.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

/// A device that takes simulated time, and whose results can be spoiled. Only small batches are really
/// hashed.
class StandInEngine : public kernels::Engine {
public:
    struct Behaviour {
        Instant now;
        double nonces_per_second = 1e5;
        uint32_t max_batch = 1U << 30;
        std::vector<kernels::Batch> launched;
        size_t most_in_flight = 0;
        size_t naps = 0;
        size_t cancels = 0;
        Duration idle{};
        std::function<void(kernels::BatchResult&)> spoil = [](kernels::BatchResult& /*result*/) {};
    };

    StandInEngine(const algo::Algorithm& algorithm, Behaviour& behaviour)
        : real_(kernels::make_engine(algorithm.name, "cpu", {})), behaviour_(behaviour) {}

    uint32_t min_batch() const override { return 100; }
    uint32_t max_batch() const override { return behaviour_.max_batch; }

    void launch(const kernels::Batch& batch) override {
        behaviour_.launched.push_back(batch);
        const Instant start = std::max(behaviour_.now, busy_until_);
        if (!running_.empty()) behaviour_.idle += start - busy_until_;
        busy_until_ = start + from_seconds(batch.count / behaviour_.nonces_per_second);
        running_.emplace(batch.count, busy_until_);
        behaviour_.most_in_flight = std::max(behaviour_.most_in_flight, running_.size());
        if (batch.count <= most_hashed) real_->launch(batch);
    }

    void cancel() override { ++behaviour_.cancels; }

    std::optional<kernels::BatchResult> poll() override {
        const auto [count, end] = running_.front();
        if (behaviour_.now < end) return std::nullopt;
        running_.pop();
        kernels::BatchResult result =
            count <= most_hashed ? real_->poll().value() : kernels::BatchResult{.work = count};
        behaviour_.spoil(result);
        return result;
    }

private:
    static constexpr uint32_t most_hashed = 2000;
    std::unique_ptr<kernels::Engine> real_;
    Behaviour& behaviour_;
    std::queue<std::pair<uint32_t, Instant>> running_;
    Instant busy_until_;
};

class ScanLoop : public testing::Test {
protected:
    static worker::Work work(uint64_t id, uint32_t first_nonce, uint64_t count,
                             double hashes_per_share = 1e30) {
        return {.id = id,
                .algorithm = "sha256d",
                .input = pow::Bytes(80, 1),
                .target = pow::Target::from_difficulty(hashes_per_share / 0x1p32),
                .first_nonce = first_nonce,
                .count = count};
    }

    /// Every message takes the way over the wire.
    void give(const worker::Command& command) {
        loop_.handle(worker::decode_command(worker::encode(command)));
    }

    void step() {
        const Duration nap = loop_.step();
        device_.now += nap;
        device_.naps += nap > Duration{} ? 1 : 0;
    }

    void finish() {
        while (loop_.busy()) step();
    }

    template <class Kind>
    std::vector<Kind> reported() const {
        std::vector<Kind> chosen;
        for (const worker::Report& report : reports_) {
            if (const auto* content = std::get_if<Kind>(&report)) chosen.push_back(*content);
        }
        return chosen;
    }

    uint64_t total(uint64_t worker::Progress::*member) const {
        uint64_t sum = 0;
        for (const worker::Progress& progress : reported<worker::Progress>()) sum += progress.*member;
        return sum;
    }

    StandInEngine::Behaviour device_;
    std::vector<worker::Report> reports_;
    worker::ScanLoop::Dependencies dependencies_{
        .make_engine =
            [this](const algo::Algorithm& algorithm) {
                return std::make_unique<StandInEngine>(algorithm, device_);
            },
        .report =
            [this](const worker::Report& report) {
                reports_.push_back(worker::decode_report(worker::encode(report)));
            },
        .poll_commands = [] {},
        .now = [this] { return device_.now; }};
    worker::ScanLoop loop_{dependencies_};
};

TEST_F(ScanLoop, ExhaustiveWorkReportsEveryPassingNonceInOrder) {
    worker::Work easy = work(1, 0 - 3000U, 3000, 2);
    easy.exhaustive = true;
    give(easy);
    finish();

    std::vector<uint32_t> expected;
    for (uint32_t nonce = easy.first_nonce; nonce != 0; ++nonce) {
        if (easy.target.is_met_by(
                header_algorithm("sha256d").hash(algo::bitcoin::with_nonce(easy.input, nonce))))
            expected.push_back(nonce);
    }
    std::vector<uint32_t> found;
    for (const worker::Found& result : reported<worker::Found>()) found.push_back(result.nonce);
    EXPECT_EQ(found, expected);
    EXPECT_EQ(total(&worker::Progress::hashes), 3000);
    EXPECT_TRUE(std::holds_alternative<worker::Done>(reports_.back()));
}

TEST_F(ScanLoop, CapsCandidatesWhenHalfOfAllHashesPass) {
    give(work(1, 0, 20'000, 2));
    finish();
    EXPECT_GT(reported<worker::Found>().size(), 100);
    EXPECT_LT(reported<worker::Found>().size(), 40 * device_.launched.size());
}

TEST_F(ScanLoop, FindsProofsAtAnyDifficultyAndKeepsThemToItself) {
    worker::Work hard = work(1, 0, 50'000);
    hard.proofs_per_second = 100;
    give(hard);
    finish();
    EXPECT_NEAR(static_cast<double>(total(&worker::Progress::verified)), 50, 30);
    EXPECT_TRUE(reported<worker::Found>().empty());
}

TEST_F(ScanLoop, CountsWrongResultsAndNeverPassesThemOn) {
    give(work(1, 0, 100));
    finish();
    device_.spoil = [](kernels::BatchResult& result) { result.candidates = {{1005}}; };
    give(work(2, 1000, 100, 1e6));
    finish();
    EXPECT_EQ(total(&worker::Progress::wrong), 1);
    EXPECT_TRUE(reported<worker::Found>().empty());

    // At a target that every hash meets: a repeated nonce, and one from outside the batch.
    device_.spoil = [](kernels::BatchResult& result) { result.candidates = {{2001}, {2001}, {7}}; };
    give(work(3, 2000, 10, 0.5));
    finish();
    EXPECT_EQ(total(&worker::Progress::wrong), 3);
    EXPECT_EQ(reported<worker::Found>().size(), 1);
}

TEST_F(ScanLoop, RefusesADeviceThatMissesAKnownBlock) {
    device_.spoil = [](kernels::BatchResult& result) { result.candidates.clear(); };
    give(work(1, 0, 100));
    EXPECT_THROW(finish(), kernels::DeviceError);
}

TEST_F(ScanLoop, CoversAWholeHeaderOnceInBatchesOfSixteenMilliseconds) {
    device_.nonces_per_second = 8e9;
    give(work(1, 0, algo::nonces_in_input));
    finish();
    uint64_t next = 0;
    for (const kernels::Batch& batch : std::span(device_.launched).subspan(1)) {
        ASSERT_EQ(batch.first_nonce, next);
        next += batch.count;
    }
    EXPECT_EQ(next, algo::nonces_in_input);
    EXPECT_NEAR(device_.launched.end()[-2].count, 8e9 * 0.016, 1.5e7);
    EXPECT_EQ(device_.most_in_flight, 2);
}

TEST_F(ScanLoop, FindsTheBatchSizeOfSlowAndFastCardsWithinASecond) {
    for (const double pace : {4e5, 7e6, 3e8, 8e9}) {
        device_ = {.nonces_per_second = pace};
        loop_ = worker::ScanLoop(dependencies_);
        for (uint64_t id = 1; id <= 3; ++id) give(work(id, 0, algo::nonces_in_input));
        while (device_.now < Instant(std::chrono::seconds(1))) step();
        EXPECT_NEAR(reported<worker::Progress>().back().batch / pace, 0.016, 0.003) << pace;
        for (const kernels::Batch& batch : device_.launched) EXPECT_LT(batch.count / pace, 0.025) << pace;
    }
}

TEST_F(ScanLoop, KeepsBatchesWithinWhatTheCardsMemoryAllows) {
    for (const std::optional<uint32_t> fixed : {std::optional<uint32_t>{}, {1U << 24}}) {
        device_ = {.nonces_per_second = 1e8, .max_batch = 50'000};
        loop_ = worker::ScanLoop(dependencies_, fixed);
        give(work(1, 0, 5'000'000));
        finish();
        EXPECT_EQ(std::ranges::max(device_.launched, {}, &kernels::Batch::count).count, 50'000);
    }
}

TEST_F(ScanLoop, HoldsToAFixedBatchSizeHoweverLongItTakes) {
    loop_ = worker::ScanLoop(dependencies_, 1U << 16);
    give(work(1, 0, 40U << 16));
    finish();
    ASSERT_EQ(device_.launched.size(), 1 + 40);
    for (const kernels::Batch& batch : std::span(device_.launched).subspan(1))
        EXPECT_EQ(batch.count, 1U << 16);
}

TEST_F(ScanLoop, KeepsTheDeviceBusyThroughNewJobsWithFewWakeUps) {
    device_.nonces_per_second = 3e9;
    for (uint64_t second = 1; second <= 20; ++second) {
        if (second == 2) device_.idle = {};
        give(worker::DropWork{});
        for (uint64_t task = 0; task < 3; ++task) give(work(3 * second + task, 0, 1'234'567'890));
        while (device_.now < Instant(std::chrono::seconds(second))) step();
    }
    EXPECT_EQ(device_.idle, Duration{});
    EXPECT_LT(device_.naps, 20 * 160);
}

TEST_F(ScanLoop, DropsWorkAtOnceAndCallsEachDoneOnce) {
    give(work(1, 0, 1'000'000));
    give(work(2, 0, 1'000'000));
    while (device_.launched.size() < 1 + 3) step();
    give(worker::DropWork{});
    EXPECT_EQ(device_.cancels, 1);
    worker::Work other = work(3, 0, 100);
    other.algorithm = "bmw512";
    give(other);
    finish();
    EXPECT_EQ(total(&worker::Progress::hashes), 400);
    std::vector<uint64_t> done;
    for (const worker::Done& message : reported<worker::Done>()) done.push_back(message.work_id);
    EXPECT_EQ(done, (std::vector<uint64_t>{2, 1, 3}));
}

TEST_F(ScanLoop, PredictsItsResultsSoThatADeviceThatLosesHalfIsSeen) {
    const auto lacks_results = [this] {
        reports_.clear();
        worker::Work many = work(1, 0, 100'000);
        many.proofs_per_second = 500;
        give(many);
        finish();
        double expected = 0;
        for (const worker::Progress& progress : reported<worker::Progress>()) expected += progress.expected;
        EXPECT_GT(expected, 400);
        return worker::are_far_too_few(total(&worker::Progress::verified), expected);
    };
    EXPECT_FALSE(lacks_results());
    device_.spoil = [](kernels::BatchResult& result) {
        std::erase_if(result.candidates, [](const kernels::Candidate& each) { return each.nonce % 2 == 0; });
    };
    EXPECT_TRUE(lacks_results());
}

/// A device that runs one long batch after another, and cancels them at the end of a slice.
class SlicedEngine : public kernels::Engine {
public:
    static constexpr uint32_t size = 3000;
    static constexpr Duration batch_time = std::chrono::milliseconds(497);
    static constexpr double rate = size / 0.497;

    SlicedEngine(const algo::Algorithm& algorithm, StandInEngine::Behaviour& behaviour)
        : real_(kernels::make_engine(algorithm.name, "cpu", {})), behaviour_(behaviour) {}

    uint32_t min_batch() const override { return size; }
    uint32_t max_batch() const override { return 2 * size; }

    void launch(const kernels::Batch& batch) override {
        behaviour_.launched.push_back(batch);
        if (batch.count < size) real_->launch(batch);
        const Instant start = std::max(behaviour_.now, running_.empty() ? Instant() : running_.back().end);
        running_.push_back({start + batch_time, batch.count});
    }

    void cancel() override {
        for (Running& batch : running_) {
            const Instant end_of_slice = behaviour_.now + batch_time / 32;
            if (batch.end > end_of_slice) batch = {end_of_slice, 0};
        }
    }

    std::optional<kernels::BatchResult> poll() override {
        const auto [end, work] = running_.front();
        if (behaviour_.now < end) return std::nullopt;
        running_.pop_front();
        return work % size != 0 ? real_->poll() : kernels::BatchResult{.work = work};
    }

private:
    struct Running {
        Instant end;
        uint32_t work;
    };

    std::unique_ptr<kernels::Engine> real_;
    StandInEngine::Behaviour& behaviour_;
    std::deque<Running> running_;
};

class LongBatches : public ScanLoop {
protected:
    LongBatches() {
        dependencies_.make_engine = [this](const algo::Algorithm& algorithm) {
            return std::make_unique<SlicedEngine>(algorithm, device_);
        };
        loop_ = worker::ScanLoop(dependencies_);
        mine_for(3, {});
        reports_.clear();
    }

    /// A command ends a nap.
    void mine_for(double seconds, const worker::DropWork& drop) {
        give(drop);
        give(work(++jobs_, 0, algo::nonces_in_input));
        const Instant end = device_.now + from_seconds(seconds);
        while (device_.now < end) step();
        device_.now = end;
    }

    double share_of_full_rate(double seconds) const {
        return static_cast<double>(total(&worker::Progress::hashes)) / seconds / SlicedEngine::rate;
    }

    uint64_t jobs_ = 0;
};

TEST_F(LongBatches, GiveAnExactRateOverOneBatchWithFewWakeUps) {
    device_.naps = 0;
    mine_for(5, {});
    const std::vector<worker::Progress> progress = reported<worker::Progress>();
    ASSERT_GT(progress.size(), 9);
    for (size_t i = 2; i < progress.size(); ++i)
        EXPECT_NEAR(to_seconds(progress[i].at - progress[i - 1].at), 0.497, 0.0021);
    EXPECT_LT(device_.naps, 5 * 110);
}

TEST_F(LongBatches, LoseHalfABatchToEachBlockAndKeepTheirProofs) {
    std::mt19937 random(1);
    std::exponential_distribution<double> block_time(1 / 5.0);
    const Instant start = device_.now;
    for (int block = 0; block < 200; ++block) mine_for(block_time(random), {});
    EXPECT_NEAR(share_of_full_rate(to_seconds(device_.now - start)), 0.947, 0.01);
    for (const kernels::Batch& batch : std::span(device_.launched).last(1000)) {
        ASSERT_EQ(batch.count, SlicedEngine::size);
        ASSERT_NEAR(batch.filter / 0x1p32 * SlicedEngine::rate, 1, 0.05);
    }
}

TEST_F(LongBatches, OutliveJobsThatStayValid) {
    for (int job = 0; job < 100; ++job) mine_for(0.3, {.spares_oldest_batch = true});
    EXPECT_GT(share_of_full_rate(30), 0.93);
    // The batch behind the oldest was not spared.
    const std::vector<worker::Done> done = reported<worker::Done>();
    EXPECT_GE(done.size(), 98);
    for (const kernels::Batch& batch : std::span(device_.launched).last(50))
        EXPECT_LE(batch.first_nonce, SlicedEngine::size);
}

TEST(ResultCount, IsNeverFarTooLowByChanceAlone) {
    std::mt19937 random(1);
    for (const double expected : {0.5, 5.0, 30.0, 160.0, 5000.0}) {
        std::poisson_distribution<uint64_t> results(expected);
        for (int trial = 0; trial < 2000; ++trial)
            ASSERT_FALSE(worker::are_far_too_few(results(random), expected));
    }
    EXPECT_TRUE(worker::are_far_too_few(0, 26));
}

TEST(WorkerMessages, BrokenOnesAreRefused) {
    for (const char* line : {"", "{}", "[]", "[99]", "[1]", "[1,{}]", R"([3,{"work_id":"x"}])"}) {
        EXPECT_THROW(worker::decode_report(line), std::invalid_argument) << line;
    }
}

}  // namespace
}  // namespace adit::test
