#include <gmock/gmock.h>

#include "algo/equihash/reference/encoding.hpp"
#include "algo/equihash/reference/header.hpp"
#include "algo/equihash/reference/solver.hpp"
#include "support/shared_data.hpp"
#include "support/solve_records.hpp"
#include "worker/engines.hpp"
#include "worker/scan_loop.hpp"

namespace adit::test {
namespace {

using Spoil = std::function<void(kernels::BatchResult&)>;

const algo::equihash::Equihash& smallest_set() {
    return algo::equihash::Equihash::of(algo::find("equihash_48_5"));
}

class SpoiledSolver : public kernels::Engine {
public:
    explicit SpoiledSolver(const Spoil& spoil) : spoil_(spoil) {}

    double prepare(const kernels::Setup& setup) override { return real_->prepare(setup); }
    uint32_t min_batch() const override { return 1; }
    uint32_t max_batch() const override { return 1; }
    void launch(const kernels::Batch& batch) override { real_->launch(batch); }

    std::optional<kernels::BatchResult> poll() override {
        kernels::BatchResult result = real_->poll().value();
        spoil_(result);
        return result;
    }

private:
    std::unique_ptr<kernels::Engine> real_ = worker::choose_engine(smallest_set(), "cpu", {});
    const Spoil& spoil_;
};

class Solving : public testing::Test {
protected:
    static worker::Work puzzles(uint32_t first, uint64_t count, const char* personalization = "ZcashPoW") {
        return {.algorithm = "equihash_48_5",
                .input = algo::equihash::make_input(pow::Bytes(140, 7), personalization),
                .target = pow::Target::from_compact(0x207fffff),
                .first_nonce = first,
                .count = count};
    }

    void run(const worker::Work& work) {
        loop_.handle(worker::decode_command(worker::encode(work)));
        while (loop_.busy()) loop_.step();
    }

    void take(const worker::Report& report) {
        if (const auto* found = std::get_if<worker::Found>(&report))
            found_.emplace(found->nonce, found->data);
        if (const auto* progress = std::get_if<worker::Progress>(&report)) progress_ = *progress;
    }

    Spoil spoil_ = [](kernels::BatchResult& /*result*/) {};
    std::multiset<std::pair<uint32_t, pow::Bytes>> found_;
    worker::Progress progress_;
    worker::ScanLoop loop_{
        {.make_engine = [this](const algo::Algorithm& algorithm) -> std::unique_ptr<kernels::Engine> {
             if (algorithm.is_solver()) return std::make_unique<SpoiledSolver>(spoil_);
             return kernels::make_engine(algorithm.kernel, "cpu", {});
         },
         .report =
             [this](const worker::Report& report) { take(worker::decode_report(worker::encode(report))); },
         .poll_commands = [] {},
         .now = [] { return Instant(); }}};
};

TEST_F(Solving, ReportsEverySolutionThatMeetsTheTargetAndCountsAll) {
    for (const char* personalization : {"ZcashPoW", "BitcoinZ"}) {
        const worker::Work work = puzzles(0 - 12U, 12, personalization);
        found_.clear();
        run(work);
        decltype(found_) expected;
        uint64_t solutions = 0;
        for (uint32_t tail = work.first_nonce; tail != 0; ++tail) {
            const pow::Bytes header = algo::equihash::header_of(work.input, tail);
            for (const pow::Bytes& solution :
                 algo::equihash::solve({smallest_set().parameters, personalization, header})) {
                ++solutions;
                if (work.target.is_met_by(algo::equihash::block_hash(header, solution)))
                    expected.emplace(tail, solution);
            }
        }
        EXPECT_EQ(found_, expected);
        EXPECT_GT(solutions, expected.size());
        EXPECT_THAT(expected, testing::Not(testing::IsEmpty()));
        EXPECT_EQ(std::tuple(progress_.hashes, progress_.verified, progress_.wrong, progress_.nonces),
                  std::tuple(solutions, solutions, 0, 12));

        run({.algorithm = "sha256d", .input = pow::Bytes(80), .count = 100});
        EXPECT_EQ(progress_.hashes, 100);
    }
}

TEST_F(Solving, WrongAndRepeatedSolutionsAreCountedAndNeverReported) {
    run(puzzles(0, 10));
    const auto right = std::exchange(found_, {});
    const uint64_t solutions = progress_.hashes;
    spoil_ = [](kernels::BatchResult& result) {
        const auto real = result.candidates;
        for (kernels::Candidate candidate : real) {
            result.candidates.push_back(candidate);
            candidate.solution.back() ^= 1;
            result.candidates.push_back(candidate);
        }
        result.dropped = {.records = 1, .pairs = 2, .candidates = 3};
    };
    run(puzzles(0, 10));
    EXPECT_EQ(found_, right);
    EXPECT_EQ(std::tuple(progress_.hashes, progress_.wrong, progress_.dropped),
              std::tuple(solutions, 2 * solutions, 60));
}

/// It takes simulated time, and gives real solutions only in its trial.
class PacedSolver : public kernels::Engine {
public:
    struct Record {
        Instant now;
        Duration idle{};
        size_t naps = 0;
        size_t most_in_flight = 0;
    };

    PacedSolver(Duration pace, Record& record) : pace_(pace), record_(record) {}

    uint32_t min_batch() const override { return 1; }
    uint32_t max_batch() const override { return 1; }
    QueueDepth queue_depth() const override { return {3, 48}; }

    void launch(const kernels::Batch& batch) override {
        if (batch.input.front() == 0) {
            for (const pow::Bytes& solution :
                 smallest_set().verifier({})->solve(batch.input, batch.first_nonce))
                trial_.push_back({batch.first_nonce, solution});
        }
        const Instant start = std::max(record_.now, busy_until_);
        record_.idle += start - busy_until_;
        ends_.push_back(busy_until_ = start + pace_);
        record_.most_in_flight = std::max(record_.most_in_flight, ends_.size());
    }

    std::optional<kernels::BatchResult> poll() override {
        // As on a card, a puzzle ends only with the first part of the next.
        if (record_.now < ends_.at(ends_.size() > 1 ? 1 : 0)) return std::nullopt;
        ends_.pop_front();
        return kernels::BatchResult{.work = 1, .candidates = std::exchange(trial_, {})};
    }

private:
    Duration pace_;
    Record& record_;
    std::deque<Instant> ends_;
    Instant busy_until_;
    std::vector<kernels::Candidate> trial_;
};

TEST_F(Solving, KeepsAnyCardBusyWithFewNapsAndAShortQueue) {
    using std::chrono::microseconds;
    for (const Duration pace : {microseconds(700), microseconds(3500), microseconds(60'000)}) {
        PacedSolver::Record record;
        worker::ScanLoop loop({.make_engine =
                                   [&](const algo::Algorithm& /*algorithm*/) {
                                       return std::make_unique<PacedSolver>(pace, record);
                                   },
                               .report = [](const worker::Report& /*report*/) {},
                               .poll_commands = [] {},
                               .now = [&] { return record.now; }});
        const auto step = [&] {
            const Duration nap = loop.step();
            record.now += nap;
            record.naps += nap > Duration{} ? 1 : 0;
        };
        loop.handle(puzzles(0, 1'000'000));
        while (record.now < Instant(std::chrono::seconds(2))) step();
        record = {.now = record.now};
        while (record.now < Instant(std::chrono::seconds(3))) step();
        EXPECT_EQ(record.idle, Duration{});
        EXPECT_LT(record.naps, 80U);
        EXPECT_LE(record.most_in_flight * pace, std::max<Duration>(3 * pace, std::chrono::milliseconds(36)));
    }
}

TEST(Judge, VerifiesSolutionsWithinItsAllowanceButAlwaysAShare) {
    const auto& algorithm = algo::equihash::Equihash::of(algo::find("equihash_200_9"));
    const auto verifier = algorithm.verifier({});
    kernels::BatchResult rubbish;
    for (uint8_t fill = 0; fill < 50; ++fill)
        rubbish.candidates.push_back({0, pow::Bytes(algorithm.parameters.solution_size(), fill)});
    worker::Work work{.input = algorithm.known_answer().position.input};
    worker::Judge judge;
    auto wrong_after = [&, at = Instant()](Duration time) mutable {
        worker::Progress progress{.at = at += time};
        EXPECT_TRUE(judge.judge({algorithm, *verifier, work, {}}, rubbish, progress).empty());
        EXPECT_EQ(progress.wrong + progress.unchecked, 50);
        return progress.wrong;
    };
    EXPECT_EQ(wrong_after(std::chrono::hours(1)), 8);
    EXPECT_EQ(wrong_after({}), 0);
    EXPECT_EQ(wrong_after(std::chrono::milliseconds(250)), 2);
    work.target = pow::Target::easiest();
    EXPECT_EQ(wrong_after({}), 50);
}

TEST_F(Solving, ASolverThatFindsNothingOrRubbishFailsItsTrial) {
    const std::array<std::pair<Spoil, const char*>, 2> cases = {
        {{[](kernels::BatchResult& result) { result.candidates.clear(); }, "no solution"},
         {[](kernels::BatchResult& result) {
              result.candidates.push_back({0, pow::Bytes(36)});
          },
          "a wrong solution"}}};
    for (const auto& [spoil, complaint] : cases) {
        SpoiledSolver solver(spoil);
        prepare(solver, {});
        const auto verifier = smallest_set().verifier({});
        worker::Trial trial(smallest_set(), solver, *verifier, std::nullopt);
        EXPECT_THAT(
            [&] {
                while (!trial.poll()) continue;
            },
            testing::ThrowsMessage<kernels::DeviceError>(testing::HasSubstr(complaint)));
    }
}

}  // namespace
}  // namespace adit::test
