#include "rig/work/work_source.hpp"

#include <gtest/gtest.h>

#include <random>

#include "algo/bitcoin/job.hpp"

namespace adit::test {
namespace {

pool::JobPointer make_job(size_t free_bytes, uint32_t time, const std::string& id = "id") {
    algo::bitcoin::Job job;
    job.id = id;
    job.algorithm = &algo::find("sha256d");
    job.extranonce.free_bytes = free_bytes;
    job.time = time;
    return std::make_shared<const algo::bitcoin::Job>(job);
}

TEST(WorkSource, NeverRepeatsANonceHoweverJobsComeBack) {
    std::mt19937_64 random(8);
    rig::WorkSource source(0xfffffff0);
    std::map<pow::Bytes, uint64_t> searched_up_to;
    for (int trial = 0; trial < 5000; ++trial) {
        const size_t sizes[] = {0, 1, 2, 3, 4, 8, 16};
        const auto job = make_job(sizes[random() % std::size(sizes)], random() % 3, std::to_string(trial));
        const auto task = source.next(job, random() >> (30 + random() % 30));
        if (!task) continue;
        ASSERT_EQ(task->extranonce2.size(), job->extranonce.free_bytes);
        ASSERT_EQ(task->work.input, job->input(task->extranonce2));
        uint64_t& searched = searched_up_to[task->work.input];
        ASSERT_GE(task->work.first_nonce, searched);
        ASSERT_GT(task->work.count, 0);
        searched = task->work.first_nonce + task->work.count;
        ASSERT_LE(searched, algo::nonces_in_input);
    }
    EXPECT_GT(searched_up_to.size(), 2000);
}

TEST(WorkSource, HandsOutAllOfATinyExtranonceAndThenNothing) {
    for (const size_t free_bytes : {0, 1}) {
        rig::WorkSource source(200);
        uint64_t nonces = 0;
        while (const auto task = source.next(make_job(free_bytes, 1), 3'000'000'000))
            nonces += task->work.count;
        EXPECT_EQ(nonces, algo::nonces_in_input << (8 * free_bytes));
        EXPECT_FALSE(source.next(make_job(free_bytes, 1, "the same work under a new id"), 1));
        EXPECT_TRUE(source.next(make_job(free_bytes, 2), 1));
    }
}

TEST(WorkSource, NeverRepeatsANonceOfAOneHeaderJobAcrossRestarts) {
    std::mt19937_64 random(9);
    for (const bool ahead : {false, true}) {
        std::map<uint64_t, uint64_t> ranges;  // by first nonce
        std::vector<rig::WorkSource::Claim> stored;
        for (int run = 0; run < 40; ++run) {
            rig::WorkSource source(random());
            source.respect(stored);
            for (int i = 0; i < 500; ++i) {
                const auto task = source.next(make_job(0, 1), 1 + random() % 1'000'000, random());
                if (!task) break;
                ASSERT_TRUE(ranges.emplace(task->work.first_nonce, task->work.count).second);
                if (source.take_claims_changed() || !ahead) stored = source.claims(ahead);
            }
        }
        uint64_t end = 0;
        for (const auto& [first, count] : ranges) ASSERT_GE(first, std::exchange(end, first + count));
        EXPECT_LE(end, algo::nonces_in_input);
        EXPECT_GT(ranges.size(), 4000);
    }
}

TEST(WorkSource, RemembersRecentWorkThroughAFloodOfJobs) {
    rig::WorkSource source(0);
    for (uint32_t time = 0; time < 4200; ++time) source.next(make_job(0, time), 1000);
    EXPECT_EQ(source.next(make_job(0, 200), 1000).value().work.first_nonce, 1000);
}

}  // namespace
}  // namespace adit::test
