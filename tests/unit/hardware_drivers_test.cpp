// The helper's cards, with two fake drivers side by side.
#include <gmock/gmock.h>

#include <atomic>
#include <mutex>

#include "hardware/cards.hpp"

namespace adit::test {
namespace {

/// Like a card in sysfs, its cards have no UUID, no ranges and no temperature, count energy in place of
/// watts, and take a power limit alone.
class FakeDriver : public hardware::Driver {
public:
    enum class Fault { none, absent, broken, unreadable, lost };

    FakeDriver(std::string name, std::vector<std::string> cards)
        : name_(std::move(name)), cards_(std::move(cards)) {}

    std::string_view name() const override { return name_; }

    size_t count_cards() override {
        hangs.wait(true);
        if (fault == Fault::absent) throw hardware::DriverAbsent("it is not installed");
        if (fault == Fault::broken) throw std::runtime_error("it is broken");
        is_open = true;
        return cards_.size();
    }

    void close() override { is_open = false; }

    hardware::Reading describe(size_t index) override { return {.pci = cards_.at(index)}; }

    std::unique_ptr<hardware::Sensor> open(const std::string& pci) override {
        return std::make_unique<EnergySensor>(*this, pci);
    }

    hardware::ChangeResult change(const std::string& pci, hardware::Setting setting,
                                  std::optional<double> value) override {
        using enum hardware::ChangeResult::Status;
        if (std::ranges::count(cards_, pci) == 0) return {unreachable, name_ + " has no such card"};
        ++changes;
        if (setting != hardware::Setting::power_limit) return {unsupported, "the card does not support it"};
        limit_w = value.value_or(0);
        return {};
    }

    void raise(const hardware::DriverEvent& event) {
        const std::lock_guard lock(mutex_);
        events_.push_back(event);
    }

    void end_hang() {
        hangs = false;
        hangs.notify_all();
    }

    std::atomic<Fault> fault = Fault::none;
    std::atomic<bool> hangs = false;
    std::atomic<bool> is_open = false;
    std::atomic<int> open_sensors = 0;
    std::atomic<int> changes = 0;
    std::atomic<double> limit_w = 0;  ///< 0 for the default.

private:
    class EnergySensor : public hardware::Sensor {
    public:
        EnergySensor(FakeDriver& driver, std::string pci) : driver_(driver), pci_(std::move(pci)) {
            ++driver_.open_sensors;
        }
        ~EnergySensor() override { --driver_.open_sensors; }

        hardware::Reading read() override {
            if (driver_.fault == Fault::unreadable) throw std::runtime_error("it is busy");
            if (driver_.fault == Fault::lost)
                throw hardware::CardError("gone", hardware::Reading::Health::lost);
            return {.pci = pci_,
                    .watts = std::exchange(has_energy_, true) ? std::optional(90.0) : std::nullopt};
        }

        std::vector<hardware::DriverEvent> take_events() override {
            const std::lock_guard lock(driver_.mutex_);
            return std::exchange(driver_.events_, {});
        }

    private:
        FakeDriver& driver_;
        std::string pci_;
        bool has_energy_ = false;
    };

    std::string name_;
    std::vector<std::string> cards_;
    std::mutex mutex_;
    std::vector<hardware::DriverEvent> events_;
};

class TwoDrivers : public testing::Test {
protected:
    static constexpr const char* red_pci = "0000:0b:00.0";
    static constexpr const char* blue_pci = "0000:03:00.0";

    /// So that no thread outlives the test.
    void TearDown() override {
        red->end_hang();
        cards.set_access(hardware::Access::closed);
        EXPECT_TRUE(poll_until([&] { return cards.is_closed(); }));
    }

    bool poll_until(const std::function<bool()>& condition) {
        const Instant deadline = Clock::now() + std::chrono::seconds(20);
        bool holds = false;
        platform::Timer timer(loop, [&] {
            holds = condition();
            if (holds || Clock::now() > deadline) return loop.stop();
            cards.poll();
        });
        timer.start({}, std::chrono::milliseconds(5));
        loop.run();
        return holds;
    }

    bool poll_until_watts_of(ptrdiff_t count) {
        return poll_until([&] {
            return std::ranges::count(cards.survey().readings, 90.0, &hardware::Reading::watts) == count;
        });
    }

    bool poll_until_troubles(const std::vector<hardware::Trouble>& troubles) {
        return poll_until([&] { return cards.survey().troubles == troubles; });
    }

    platform::Loop loop;
    std::shared_ptr<FakeDriver> red = std::make_shared<FakeDriver>("red", std::vector<std::string>{red_pci});
    std::shared_ptr<FakeDriver> blue =
        std::make_shared<FakeDriver>("blue", std::vector<std::string>{blue_pci});
    std::vector<hardware::CardEvent> events;
    hardware::Cards cards{loop,
                          {red, blue},
                          "",
                          {.on_event = [this](const hardware::CardEvent& event) { events.push_back(event); },
                           .on_call_ended = [] {}}};
};

TEST_F(TwoDrivers, EachCardIsReadAndSetByTheDriverThatListsIt) {
    cards.want(red_pci, {.power_limit_w = 150});
    cards.want(blue_pci, {.power_limit_w = 120});
    ASSERT_TRUE(poll_until_watts_of(2));
    const hardware::Survey survey = cards.survey();
    EXPECT_EQ(survey.readings[0].pci + " " + survey.readings[0].driver, "0000:03:00.0 blue");
    EXPECT_EQ(survey.readings[1].pci + " " + survey.readings[1].driver, "0000:0b:00.0 red");
    EXPECT_THAT(survey.troubles, testing::IsEmpty());
    EXPECT_TRUE(poll_until([&] { return red->limit_w == 150 && blue->limit_w == 120; }));

    cards.want_nothing();
    EXPECT_TRUE(poll_until([&] { return red->limit_w == 0 && blue->limit_w == 0; }));
}

TEST_F(TwoDrivers, AnUnsupportedSettingIsTriedOnceAndLeavesNothingToUndo) {
    cards.want(blue_pci, {.core_offset_mhz = 100});
    cards.want("0000:77:00.0", {.power_limit_w = 100});
    ASSERT_TRUE(
        poll_until_troubles({{blue_pci, "cannot set core_offset_mhz: the card does not support it"},
                             {"0000:77:00.0", "no driver lists this card, so nothing is set on it"}}));
    cards.want_nothing();
    ASSERT_TRUE(poll_until_troubles({}));
    EXPECT_THAT(cards.find(blue_pci)->setter().touched(), testing::IsEmpty());
    EXPECT_EQ(blue->changes, 1);
}

TEST_F(TwoDrivers, AnEventComesWithItsCard) {
    const hardware::DriverEvent wedged{"the card is wedged", hardware::DriverEvent::Severity::needs_reboot};
    blue->raise(wedged);
    ASSERT_TRUE(poll_until([&] { return !events.empty(); }));
    EXPECT_EQ(events.front().pci, blue_pci);
    EXPECT_EQ(events.front().event, wedged);
}

TEST_F(TwoDrivers, AnAbsentDriverIsNoTroubleBesideOneWithCardsButABrokenOneIs) {
    red->fault = FakeDriver::Fault::absent;
    cards.want(red_pci, {.power_limit_w = 150});
    const hardware::Trouble unlisted{red_pci, "no driver lists this card, so nothing is set on it"};
    ASSERT_TRUE(poll_until_troubles({unlisted}));
    red->fault = FakeDriver::Fault::broken;
    ASSERT_TRUE(
        poll_until_troubles({{"", "no red, and so no readings or controls: it is broken"}, unlisted}));
    red->fault = FakeDriver::Fault::none;
    EXPECT_TRUE(poll_until([&] { return red->limit_w == 150; }));
}

TEST_F(TwoDrivers, AbsentDriversAreNamedWhereNoneHasACard) {
    red->fault = blue->fault = FakeDriver::Fault::absent;
    EXPECT_TRUE(poll_until_troubles({{"", "no red, and so no readings or controls: it is not installed"},
                                     {"", "no blue, and so no readings or controls: it is not installed"}}));
}

TEST_F(TwoDrivers, OneThatHangsHoldsUpNoOtherAndItsCardsDoNotCountAsGone) {
    red->hangs = true;
    cards.want(red_pci, {.power_limit_w = 150});
    ASSERT_TRUE(poll_until_watts_of(1));
    const hardware::Survey survey = cards.survey();
    EXPECT_THAT(survey.troubles, testing::IsEmpty());
    EXPECT_TRUE(hardware::lists_cards_of(survey.readings, "blue"));
    EXPECT_FALSE(hardware::lists_cards_of(survey.readings, "red"));
    red->end_hang();
    EXPECT_TRUE(poll_until_watts_of(2));
}

TEST_F(TwoDrivers, ASensorThatFailsIsReplaced) {
    ASSERT_TRUE(poll_until_watts_of(2));
    blue->fault = FakeDriver::Fault::unreadable;
    ASSERT_TRUE(poll_until_troubles({{blue_pci, "cannot read this card: it is busy"}}));
    EXPECT_EQ(blue->open_sensors, 0);
    blue->fault = FakeDriver::Fault::lost;
    ASSERT_TRUE(poll_until_troubles({}));
    EXPECT_EQ(cards.find(blue_pci)->reading().health, hardware::Reading::Health::lost);
    blue->fault = FakeDriver::Fault::none;
    EXPECT_TRUE(poll_until_watts_of(2));
}

TEST_F(TwoDrivers, AllAreClosedForAResetAndOpenedAfterIt) {
    ASSERT_TRUE(poll_until_watts_of(2));
    cards.set_access(hardware::Access::closing);
    ASSERT_TRUE(poll_until([&] { return cards.is_closed(); }));
    EXPECT_FALSE(red->is_open || blue->is_open);
    EXPECT_EQ(red->open_sensors + blue->open_sensors, 0);
    cards.set_access(hardware::Access::open);
    EXPECT_TRUE(poll_until_watts_of(2));
}

TEST_F(TwoDrivers, ACardOfUnknownDriverIsRestoredByTheOneThatReachesIt) {
    constexpr auto power_limit = hardware::Setting::power_limit;
    blue->limit_w = 120;
    EXPECT_EQ(hardware::change_through_any({red, blue}, blue_pci, power_limit, std::nullopt).status,
              hardware::ChangeResult::Status::done);
    EXPECT_EQ(blue->limit_w, 0);
    EXPECT_EQ(hardware::change_through_any({red, blue}, "0000:77:00.0", power_limit, std::nullopt).failure,
              "red has no such card; blue has no such card");
}

}  // namespace
}  // namespace adit::test
