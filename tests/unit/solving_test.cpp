#include <gmock/gmock.h>

#include "pow/equihash/encoding.hpp"
#include "pow/equihash/header.hpp"
#include "pow/equihash/solver.hpp"
#include "support/shared_data.hpp"
#include "worker/scan_loop.hpp"
#include "worker/solvers.hpp"

namespace adit::test {
namespace {

using Spoil = std::function<void(kernels::SolverResult&)>;

const algo::Algorithm& smallest_set() {
    return algo::find_algorithm("equihash_48_5");
}

class SpoiledSolver : public kernels::Solver {
public:
    explicit SpoiledSolver(const Spoil& spoil) : spoil_(spoil) {}

    size_t memory_bytes() const override { return 0; }
    void launch(const kernels::Puzzle& puzzle) override { real_->launch(puzzle); }

    kernels::SolverResult collect(std::chrono::nanoseconds nap) override {
        kernels::SolverResult result = real_->collect(nap);
        spoil_(result);
        return result;
    }

private:
    std::unique_ptr<kernels::Solver> real_ = worker::choose_solver(smallest_set(), kernels::Backend::cpu, {});
    const Spoil& spoil_;
};

class Solving : public testing::Test {
protected:
    static worker::Work puzzles(uint32_t first, uint64_t count, const char* personalization = "ZcashPoW") {
        return {.algorithm = "equihash_48_5",
                .header = pow::Bytes(140, 7),
                .target = pow::Target::from_compact(0x207fffff),
                .first_nonce = first,
                .count = count,
                .personalization = personalization};
    }

    void run(const worker::Work& work) {
        loop_.handle(worker::decode_command(worker::encode(work)));
        while (loop_.busy()) loop_.step();
    }

    void take(const worker::Report& report) {
        if (const auto* found = std::get_if<worker::Found>(&report))
            found_.emplace(found->nonce, found->solution);
        if (const auto* progress = std::get_if<worker::Progress>(&report)) progress_ = *progress;
    }

    Spoil spoil_ = [](kernels::SolverResult& /*result*/) {};
    std::multiset<std::pair<uint32_t, pow::Bytes>> found_;
    worker::Progress progress_;
    worker::ScanLoop loop_{
        {.make_scanner =
             [](const algo::Algorithm& algorithm, const kernels::DatasetRecipe& /*dataset*/) {
                 return kernels::make_scanner(algorithm.kernel, kernels::Backend::cpu, {});
             },
         .make_solver =
             [this](const algo::Algorithm& /*algorithm*/) { return std::make_unique<SpoiledSolver>(spoil_); },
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
            const pow::Bytes header = pow::equihash::with_tail(work.header, tail);
            for (const pow::Bytes& solution :
                 pow::equihash::solve({*smallest_set().puzzle, personalization, header})) {
                ++solutions;
                if (work.target.is_met_by(pow::equihash::block_hash(header, solution)))
                    expected.emplace(tail, solution);
            }
        }
        EXPECT_EQ(found_, expected);
        EXPECT_GT(solutions, expected.size());
        EXPECT_THAT(expected, testing::Not(testing::IsEmpty()));
        EXPECT_EQ(std::tuple(progress_.hashes, progress_.verified, progress_.wrong, progress_.puzzles),
                  std::tuple(solutions, solutions, 0, 12));

        run({.algorithm = "sha256d", .header = pow::Bytes(80), .count = 100});
        EXPECT_EQ(progress_.hashes, 100);
    }
}

TEST_F(Solving, WrongAndRepeatedSolutionsAreCountedAndNeverReported) {
    run(puzzles(0, 10));
    const auto sound = std::exchange(found_, {});
    const uint64_t solutions = progress_.hashes;
    spoil_ = [](kernels::SolverResult& result) {
        const auto real = result.solutions;
        for (pow::Bytes solution : real) {
            result.solutions.push_back(solution);
            solution.back() ^= 1;
            result.solutions.push_back(solution);
        }
        result.dropped = {.records = 1, .pairs = 2, .candidates = 3};
    };
    run(puzzles(0, 10));
    EXPECT_EQ(found_, sound);
    EXPECT_EQ(std::tuple(progress_.hashes, progress_.wrong, progress_.dropped),
              std::tuple(solutions, 2 * solutions, 60));
}

/// It takes simulated time, and gives real solutions only in its trial.
class PacedSolver : public kernels::Solver {
public:
    struct Record {
        Instant now;
        Duration idle{};
        size_t naps = 0;
        size_t most_in_flight = 0;
    };

    PacedSolver(Duration pace, Record& record) : pace_(pace), record_(record) {}

    size_t memory_bytes() const override { return 0; }

    void launch(const kernels::Puzzle& puzzle) override {
        if (puzzle.header.front() == 0)
            trial_ = pow::equihash::solve({*smallest_set().puzzle, puzzle.personalization, puzzle.header});
        const Instant start = std::max(record_.now, busy_until_);
        record_.idle += start - busy_until_;
        ends_.push_back(busy_until_ = start + pace_);
        record_.most_in_flight = std::max(record_.most_in_flight, ends_.size());
    }

    kernels::SolverResult collect(std::chrono::nanoseconds nap) override {
        // As on a card, a puzzle ends only with the first part of the next.
        const Instant end = ends_.at(ends_.size() > 1 ? 1 : 0);
        for (; record_.now < end; ++record_.naps) record_.now += nap;
        ends_.pop_front();
        return {.solutions = std::exchange(trial_, {})};
    }

private:
    Duration pace_;
    Record& record_;
    std::deque<Instant> ends_;
    Instant busy_until_;
    std::vector<pow::Bytes> trial_;
};

TEST_F(Solving, KeepsAnyCardBusyWithFewNapsAndAShortQueue) {
    using std::chrono::microseconds;
    for (const Duration pace : {microseconds(700), microseconds(3500), microseconds(60'000)}) {
        PacedSolver::Record record;
        worker::ScanLoop loop({.make_solver =
                                   [&](const algo::Algorithm& /*algorithm*/) {
                                       return std::make_unique<PacedSolver>(pace, record);
                                   },
                               .report = [](const worker::Report& /*report*/) {},
                               .poll_commands = [] {},
                               .now = [&] { return record.now; }});
        loop.handle(puzzles(0, 1'000'000));
        while (record.now < Instant(std::chrono::seconds(2))) loop.step();
        record = {.now = record.now};
        while (record.now < Instant(std::chrono::seconds(3))) loop.step();
        EXPECT_EQ(record.idle, Duration{});
        EXPECT_LT(record.naps, 80U);
        EXPECT_LE(record.most_in_flight * pace, std::max<Duration>(3 * pace, std::chrono::milliseconds(36)));
    }
}

TEST(SolutionJudge, VerifiesWithinItsAllowanceButAlwaysAShare) {
    const auto& parameters = *pow::equihash::find_parameters("equihash_200_9");
    kernels::SolverResult rubbish;
    for (uint8_t fill = 0; fill < 50; ++fill)
        rubbish.solutions.emplace_back(parameters.solution_size(), fill);
    worker::Work work{.header = pow::Bytes(140), .personalization = "ZcashPoW"};
    worker::SolutionJudge judge;
    auto wrong_after = [&, at = Instant()](Duration time) mutable {
        worker::Progress progress{.at = at += time};
        EXPECT_TRUE(judge.judge(parameters, work, 0, rubbish, progress).empty());
        return progress.wrong;
    };
    EXPECT_EQ(wrong_after(std::chrono::hours(1)), 8);
    EXPECT_EQ(wrong_after({}), 0);
    EXPECT_EQ(wrong_after(std::chrono::milliseconds(250)), 2);
    work.target = pow::Target::easiest();
    EXPECT_EQ(wrong_after({}), 50);
}

TEST(SolutionJudge, ASolverThatFindsNothingOrRubbishFailsItsTrial) {
    const std::array<std::pair<Spoil, const char*>, 2> cases = {
        {{[](kernels::SolverResult& result) { result.solutions.clear(); }, "no solution"},
         {[](kernels::SolverResult& result) { result.solutions.emplace_back(36); }, "a wrong solution"}}};
    for (const auto& [spoil, complaint] : cases) {
        SpoiledSolver solver(spoil);
        EXPECT_THAT([&] { worker::try_out(solver, *smallest_set().puzzle); },
                    testing::ThrowsMessage<kernels::DeviceError>(testing::HasSubstr(complaint)));
    }
}

}  // namespace
}  // namespace adit::test
