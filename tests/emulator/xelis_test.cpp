// What the engine suite leaves out: other sizes of pad, cancelled batches, and the card's memory. In a small
// pad a step often reads what the one before has yet to write.
#include <gmock/gmock.h>

#include "algo/algorithm.hpp"
#include "emulator/card.hpp"
#include "support/engines.hpp"

namespace adit::test {
namespace {

class EmulatedXelis : public testing::Test {
protected:
    ~EmulatedXelis() override {
        engine_.reset();
        emulator::free_memory = usual_memory_;
    }

    std::vector<uint32_t> reference(const kernels::Setup& setup) const {
        std::vector<uint32_t> passing;
        for (uint32_t nonce = batch_.first_nonce; nonce < batch_.first_nonce + batch_.count; ++nonce) {
            if (pow::top_word(algorithm_.verifier(setup)->hash(batch_.input, {nonce}).hash) <= batch_.filter)
                passing.push_back(nonce);
        }
        return passing;
    }

    size_t usual_memory_ = emulator::free_memory;
    const algo::Algorithm& algorithm_ = algo::find("xelishash3");
    algo::Position known_ = algorithm_.known_answer().position;
    kernels::Batch batch_{known_.input, 1000, 35, 0x7fffffff};
    std::unique_ptr<kernels::Engine> engine_ = kernels::make_engine("xelishash3", "cuda", {});
};

TEST_F(EmulatedXelis, AgreesWithTheReferenceOnTreesOfEveryShape) {
    for (const uint32_t chunks : {3, 4, 5, 11}) {
        const kernels::Setup setup{.constants = {chunks}};
        prepare(*engine_, setup);
        engine_->launch(batch_);
        EXPECT_EQ(nonces_of(collect(*engine_)), reference(setup)) << chunks << " chunks";
    }
}

TEST_F(EmulatedXelis, CountsAllOfABatchOrNoneWhereverItIsCancelled) {
    const kernels::Setup setup{.constants = {2}};
    prepare(*engine_, setup);
    batch_.count = 12;
    const std::vector<uint32_t> expected = reference(setup);
    for (size_t kernels_left : {0, 1, 2, 3, 4, 20, 38, 39}) {
        emulator::recording.emplace();
        engine_->launch(batch_);
        const emulator::Launches launches = *std::exchange(emulator::recording, std::nullopt);
        for (const auto& run : std::span(launches).first(launches.size() - kernels_left)) run();
        engine_->cancel();
        for (const auto& run : std::span(launches).last(kernels_left)) run();

        const kernels::BatchResult result = collect(*engine_);
        const bool was_in_time = kernels_left <= 1;
        EXPECT_EQ(result.work, was_in_time ? batch_.count : 0) << kernels_left;
        EXPECT_EQ(nonces_of(result), was_in_time ? expected : std::vector<uint32_t>()) << kernels_left;
    }
    engine_->launch(batch_);
    EXPECT_EQ(nonces_of(collect(*engine_)), expected);
}

TEST_F(EmulatedXelis, TakesFewerPadsOnASmallCardAndNamesItsLeastNeed) {
    emulator::free_memory = size_t{4} << 20;
    prepare(*engine_, {.constants = {3}});
    EXPECT_THAT(engine_->max_batch(),
                testing::AllOf(testing::Ge(engine_->min_batch()), testing::Lt(4096 / 3)));
    const std::string need = "needs " + std::to_string(algorithm_.least_memory_mib) + " MB of card memory";
    EXPECT_THAT([&] { prepare(*engine_, {}); },
                testing::ThrowsMessage<kernels::DeviceError>(testing::HasSubstr(need)));
}

}  // namespace
}  // namespace adit::test
