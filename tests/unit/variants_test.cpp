// How a worker chooses among the variants of an engine.
#include <gmock/gmock.h>

#include <deque>

#include "algo/algorithm.hpp"
#include "worker/scan_loop.hpp"

namespace adit::test {
namespace {

using namespace std::chrono_literals;

struct ModelledCard {
    Instant now;
    std::array<Duration, 3> batch_times = {3ms, 2ms, 4ms};
    std::optional<size_t> blind_variant;
    size_t variant = 0;
};

/// A batch takes simulated time. It is searched only if it is exhaustive or short, as those of a trial are.
class EngineWithVariants final : public kernels::Engine {
public:
    explicit EngineWithVariants(ModelledCard& card) : card_(card) {}

    uint32_t min_batch() const override { return batch_size; }
    uint32_t max_batch() const override { return batch_size; }
    std::vector<std::string> variants() const override { return {"first", "second", "third"}; }

    void use_variant(size_t place) override {
        EXPECT_THAT(results_, testing::IsEmpty());
        card_.variant = place;
    }

    void launch(const kernels::Batch& batch) override {
        kernels::BatchResult& result = results_.emplace_back();
        if (batch.count < batch_size && card_.variant != card_.blind_variant) {
            real_->launch(batch);
            result = real_->poll().value();
        }
        result.work = batch.count;
    }

    std::optional<kernels::BatchResult> poll() override {
        is_running_ = !is_running_;
        if (is_running_) {
            card_.now += card_.batch_times.at(card_.variant);
            return std::nullopt;
        }
        kernels::BatchResult result = std::move(results_.front());
        results_.pop_front();
        return result;
    }

private:
    static constexpr uint32_t batch_size = 1'200'000;

    ModelledCard& card_;
    std::unique_ptr<kernels::Engine> real_ = kernels::make_engine("sha256d", "cpu", {});
    std::deque<kernels::BatchResult> results_;
    bool is_running_ = false;
};

class Variants : public testing::Test {
protected:
    void mine(const std::string& variant = "", bool exhaustive = false) {
        loop_.handle(worker::decode_command(worker::encode(worker::Work{.algorithm = "sha256d",
                                                                        .input = pow::Bytes(80),
                                                                        .count = 10,
                                                                        .exhaustive = exhaustive,
                                                                        .variant = variant})));
        while (loop_.busy()) loop_.step();
    }

    ModelledCard card_;
    std::vector<worker::Chosen> choices_;
    worker::ScanLoop loop_{{.make_engine =
                                [this](const algo::Algorithm& /*algorithm*/) {
                                    return std::make_unique<EngineWithVariants>(card_);
                                },
                            .report =
                                [this](const worker::Report& sent) {
                                    const worker::Report report = worker::decode_report(worker::encode(sent));
                                    if (const auto* chosen = std::get_if<worker::Chosen>(&report))
                                        choices_.push_back(*chosen);
                                },
                            .poll_commands = [] {},
                            .now = [this] { return card_.now; }}};
};

TEST_F(Variants, AreTimedOnceAndTheFastestIsKept) {
    mine();
    mine();
    EXPECT_EQ(card_.variant, 1U);
    ASSERT_EQ(choices_.size(), 1U);
    EXPECT_EQ(std::tuple(choices_[0].kernel, choices_[0].variant, choices_[0].figures),
              std::tuple("sha256d", "second", "first 400 MH/s, second 600 MH/s, third 300 MH/s"));
}

TEST_F(Variants, OneThatIsRememberedNeedsNoTiming) {
    mine("third");
    EXPECT_EQ(card_.variant, 2U);
    EXPECT_THAT(choices_, testing::IsEmpty());
}

TEST_F(Variants, AreTimedIfTheRememberedOneIsGone) {
    mine("fourth");
    EXPECT_EQ(card_.variant, 1U);
}

TEST_F(Variants, AreNotTimedForAScan) {
    mine("", true);
    EXPECT_EQ(card_.variant, 0U);
    EXPECT_THAT(choices_, testing::IsEmpty());
}

TEST_F(Variants, EachHasToPassTheTrial) {
    card_.blind_variant = 2;
    EXPECT_THROW(mine("first"), kernels::DeviceError);
}

}  // namespace
}  // namespace adit::test
