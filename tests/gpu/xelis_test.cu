// The engine suite runs XelisHash's kernels on small pads. This adds the real size, cancels, and the
// arithmetic as nvcc compiles it.
#include <gtest/gtest.h>

#include "algo/algorithm.hpp"
#include "cuda/cuda_engine.cuh"
#include "support/engines.hpp"
#include "support/xelis_operands.hpp"

namespace adit::test::xelis {
namespace {

struct Case {
    Operands operands;
    uint64_t value;
    uint64_t root;
    uint64_t power;
};

__global__ void compute(Case* d_cases) {
    Case& own = d_cases[blockIdx.x * blockDim.x + threadIdx.x];
    own.value = kernels::xelis::operate(own.operands);
    own.root = kernels::xelis::root(own.operands.a);
    own.power = kernels::xelis::power_modulo(own.operands.a, own.operands.b % 16, own.operands.c);
}

TEST(XelisArithmetic, IsExactAtTheEdges) {
    constexpr uint32_t count = 1 << 21;
    std::mt19937_64 random(1);
    std::vector<Case> cases(count);
    for (Case& each : cases) each.operands = edgy_operands(random);
    const auto d_cases = kernels::allocate_on_device<Case>(count);
    kernels::check(cudaMemcpy(d_cases.get(), cases.data(), count * sizeof(Case), cudaMemcpyHostToDevice),
                   "copy");
    compute<<<count / 256, 256>>>(d_cases.get());
    kernels::check(cudaMemcpy(cases.data(), d_cases.get(), count * sizeof(Case), cudaMemcpyDeviceToHost),
                   "copy");
    for (const auto& [x, value, root, power] : cases) {
        ASSERT_EQ(value, expected_value(x)) << x.a << " " << x.b << " " << x.c << " " << x.result;
        ASSERT_EQ(root, algo::xelis::integer_root(x.a)) << x.a;
        ASSERT_EQ(power, algo::xelis::modular_power(x.a, x.b % 16, x.c));
    }
}

class XelisAtFullSize : public testing::Test {
protected:
    void SetUp() override { prepare(*engine_, {}); }

    const algo::Algorithm& algorithm_ = algo::find("xelishash3");
    algo::KnownAnswer known_ = algorithm_.known_answer();
    std::unique_ptr<kernels::Engine> engine_ = kernels::make_engine("xelishash3", "cuda", {});
};

TEST_F(XelisAtFullSize, FindsARealBlockInTheLastPadOfItsLargestBatch) {
    const uint32_t count = engine_->max_batch();
    const kernels::Batch batch{known_.position.input, known_.position.nonce - (count - 1), count,
                               UINT32_MAX / count * 100};
    engine_->launch(batch);
    const std::vector<uint32_t> found = nonces_of(collect(*engine_));
    ASSERT_GT(found.size(), 60);
    EXPECT_EQ(found.back(), known_.position.nonce);
    for (const uint32_t nonce : found)
        EXPECT_LE(pow::top_word(algorithm_.verifier({})->hash(batch.input, {nonce}).hash), batch.filter);
}

TEST_F(XelisAtFullSize, GivesNothingOfCancelledBatchesAndAllOfTheNext) {
    const kernels::Batch batch{known_.position.input, known_.position.nonce, engine_->min_batch(),
                               pow::top_word(known_.target.bytes())};
    engine_->launch(batch);
    engine_->launch(batch);
    engine_->cancel();
    const kernels::BatchResult first = collect(*engine_);
    engine_->launch(batch);
    const kernels::BatchResult second = collect(*engine_);
    EXPECT_EQ(second.work, 0);
    EXPECT_TRUE(second.candidates.empty());
    EXPECT_EQ(first.work, first.candidates.size() * batch.count);
    const kernels::BatchResult next = collect(*engine_);
    EXPECT_EQ(next.work, batch.count);
    EXPECT_EQ(nonces_of(next), std::vector{known_.position.nonce});
}

}  // namespace
}  // namespace adit::test::xelis
