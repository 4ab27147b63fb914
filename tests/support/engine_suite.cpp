#include "support/engine_suite.hpp"

#include "algo/bitcoin/reference/header.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

using kernels::Batch;

std::vector<std::string> hash_engines(std::string_view backend) {
    std::vector<std::string> names;
    for (const algo::Algorithm* algorithm : algo::all()) {
        if (kernels::has_engine(algorithm->name, backend) && !algorithm->is_solver() &&
            !algorithm->needs(algorithm->known_answer().position.input).dataset)
            names.emplace_back(algorithm->name);
    }
    return names;
}

kernels::Setup quick_setup(const algo::Algorithm& algorithm) {
    return algorithm.family == "xelis" ? kernels::Setup{.constants = {2}} : kernels::Setup{};
}

std::vector<uint32_t> EngineSuite::scan(const Batch& batch) {
    engine_->launch(batch);
    const kernels::BatchResult result = collect(*engine_);
    EXPECT_FALSE(result.overflowed);
    EXPECT_EQ(result.work, batch.count);
    return nonces_of(result);
}

std::vector<uint32_t> EngineSuite::reference(const Batch& batch) const {
    std::vector<uint32_t> passing;
    for (uint32_t offset = 0; offset < batch.count; ++offset) {
        const uint32_t nonce = batch.first_nonce + offset;
        if (top_word(batch.input, nonce) <= batch.filter) passing.push_back(nonce);
    }
    return passing;
}

TEST_P(EngineSuite, AgreesWithTheReferenceAtEveryBatchSize) {
    std::mt19937 random(1);
    for (const uint32_t count : {1, 2, 31, 32, 33, 255, 257, 600}) {
        const pow::Bytes header = random_input(random);
        const Batch batch{header, static_cast<uint32_t>(random() / 2), count,
                          count < 100 ? 0xbfffffff : 0x3fffffff};
        EXPECT_EQ(scan(batch), reference(batch)) << count << " nonces";
    }
}

TEST_P(EngineSuite, AgreesWithTheReferenceInEachVariant) {
    std::mt19937 random(5);
    const pow::Bytes header = random_input(random);
    const Batch batch{header, 0x80000000 - 50, 120, 0x7fffffff};
    for (size_t variant = 0; variant < std::max<size_t>(engine_->variants().size(), 1); ++variant) {
        engine_->use_variant(variant);
        prepare(*engine_, setup_);
        EXPECT_EQ(scan(batch), reference(batch)) << "variant " << variant;
    }
}

TEST_P(EngineSuite, StopsAtTheLastNonce) {
    const pow::Bytes header = input_of(0xff);
    for (const uint32_t count : {1, 32, 45, 200}) {
        const Batch everything{header, 0 - count, count, UINT32_MAX};
        const std::vector<uint32_t> all = scan(everything);
        ASSERT_EQ(all.size(), count);
        EXPECT_EQ(all.front(), 0 - count);
        EXPECT_EQ(all.back(), UINT32_MAX);
    }
    const Batch half{header, 0 - 150U, 150, 0x7fffffff};
    EXPECT_EQ(scan(half), reference(half));
}

TEST_P(EngineSuite, FilterIncludesItsOwnValue) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 70; ++trial) {
        const pow::Bytes header = random_input(random);
        const auto nonce = static_cast<uint32_t>(random());
        EXPECT_EQ(scan({header, nonce, 1, top_word(header, nonce)}).size(), 1);
        EXPECT_EQ(scan({header, nonce, 1, top_word(header, nonce) - 1}).size(), 0);
    }
}

TEST_P(EngineSuite, SaysWhenItsListOverflows) {
    const pow::Bytes header = input_of(0);
    constexpr uint32_t most = kernels::BatchResult::max_candidates;
    EXPECT_EQ(scan({header, 0, most, UINT32_MAX}).size(), most);
    engine_->launch({header, 0, most + 100, UINT32_MAX});
    const kernels::BatchResult result = collect(*engine_);
    EXPECT_TRUE(result.overflowed);
    EXPECT_EQ(result.candidates.size(), most);
}

TEST_P(EngineSuite, KeepsTwoBatchesInFlightApart) {
    std::mt19937 random(3);
    const pow::Bytes first = random_input(random);
    const pow::Bytes second = random_input(random);
    const Batch batches[] = {{first, 1000, 300, 0x3fffffff}, {second, 50, 40, 0x7fffffff}};
    for (const Batch& batch : batches) engine_->launch(batch);
    for (const Batch& batch : batches) EXPECT_EQ(nonces_of(collect(*engine_)), reference(batch));
}

TEST_P(EngineSuite, CountsOnlyTheNoncesThatItJudges) {
    const pow::Bytes header = input_of(7);
    engine_->launch({header, 0, 250, UINT32_MAX, false});
    const kernels::BatchResult result = collect(*engine_);
    EXPECT_EQ(result.work, result.candidates.size());
    EXPECT_GT(result.work, 90);

    engine_->launch({header, 0, 250, 0x7fffffff, false});
    const std::vector<uint32_t> found = nonces_of(collect(*engine_));
    std::vector<uint32_t> expected = reference({header, 0, 250, 0x7fffffff});
    std::erase_if(expected, [&](uint32_t nonce) {
        return std::ranges::count(result.candidates, nonce, &kernels::Candidate::nonce) == 0;
    });
    EXPECT_EQ(found, expected);
}

TEST_P(EngineSuite, FindsEveryHashAndRealBlockOfTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    if (algorithm_.family != "bitcoin") GTEST_SKIP() << "its vectors have a form of their own";
    for (const char* kind : {"hash", "real"}) {
        for (const Json& record : records(algorithm_.name, kind)) {
            const pow::Bytes header = bytes(record.at("input"));
            const uint32_t top = pow::top_word(hash256(record.at("hash")));
            EXPECT_EQ(scan({header, algo::bitcoin::nonce_of(header), 1, top}).size(), 1) << record;
            if (top == 0) continue;
            EXPECT_EQ(scan({header, algo::bitcoin::nonce_of(header), 1, top - 1}).size(), 0) << record;
        }
    }
}

}  // namespace adit::test
