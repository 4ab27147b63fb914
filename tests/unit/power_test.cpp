#include <gmock/gmock.h>

#include <random>

#include "config/config.hpp"
#include "platform/time_zone.hpp"
#include "rig/power/power_shares.hpp"

namespace adit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using ShareVerdict = rig::PowerShare::Verdict;
using ScheduleState = config::Allowance::Schedule;

config::Config power_config(const std::string& sections) {
    return config::parse("pool = [{url = 'stratum+tcp://a:1', user = 'me', algo = 'x11'}]\n" + sections,
                         "adit.toml");
}

/// From "2026-03-29 01:00".
std::time_t utc(const char* text) {
    std::tm parts{};
    EXPECT_NE(strptime(text, "%F %R", &parts), nullptr);
    return timegm(&parts);
}

class Schedule : public testing::Test {
protected:
    ~Schedule() override { platform::use_time_zone(""); }

    void load(const std::string& zone, const std::string& sections) {
        config_ = power_config("[rig]\ntimezone = '" + zone + "'\n" + sections);
        platform::use_time_zone(config_.time_zone);
    }

    config::Allowance at(std::time_t time) const {
        return config::allowance_at(time, config_.cap_w, config_.schedule);
    }

    /// The moments of these days at which a pause starts or ends.
    std::vector<std::time_t> changes(const char* start, int days) const {
        std::vector<std::time_t> found;
        for (std::time_t time = utc(start), end = time + days * 86400L; time < end; time += 60) {
            if (at(time) != at(time - 1)) found.push_back(time);
        }
        return found;
    }

    config::Config config_;
};

TEST_F(Schedule, AnEntryRunsOverMidnightIntoADayThatItDoesNotName) {
    // The 5th of January 2026 is a Monday.
    load("UTC", "[[schedule]]\ndays = 'sat-sun'\nfrom = '22:00'\nto = '6:30'\npause = true");
    EXPECT_THAT(changes("2026-01-06 00:00", 7),
                ElementsAre(utc("2026-01-10 22:00"), utc("2026-01-11 06:30"), utc("2026-01-11 22:00"),
                            utc("2026-01-12 06:30")));
    EXPECT_EQ(at(utc("2026-01-12 00:00")).schedule, ScheduleState::pause);
    load("Asia/Kolkata", "[[schedule]]\ndays = 'Tuesday'\npause = true");
    EXPECT_THAT(changes("2026-01-05 00:00", 7),
                ElementsAre(utc("2026-01-05 18:30"), utc("2026-01-06 18:30")));
}

TEST_F(Schedule, FollowsTheWallClockAcrossDaylightSaving) {
    // Berlin's clocks change at 01:00 UTC on the 29th of March and the 25th of October 2026.
    load("Europe/Berlin", "[[schedule]]\nfrom = '23:00'\nto = '06:00'\npause = true");
    EXPECT_THAT(changes("2026-03-28 12:00", 2),
                ElementsAre(utc("2026-03-28 22:00"), utc("2026-03-29 04:00"), utc("2026-03-29 21:00"),
                            utc("2026-03-30 04:00")));
    EXPECT_THAT(changes("2026-10-24 12:00", 1),
                ElementsAre(utc("2026-10-24 21:00"), utc("2026-10-25 05:00")));

    load("Europe/Berlin", "[[schedule]]\nfrom = '02:15'\nto = '02:45'\npause = true");
    EXPECT_THAT(changes("2026-03-28 12:00", 1), ElementsAre());
    EXPECT_THAT(changes("2026-10-24 12:00", 1),
                ElementsAre(utc("2026-10-25 00:15"), utc("2026-10-25 00:45"), utc("2026-10-25 01:15"),
                            utc("2026-10-25 01:45")));
    load("Europe/Berlin", "[[schedule]]\nfrom = '02:30'\nto = '04:00'\npause = true");
    EXPECT_THAT(changes("2026-03-28 12:00", 1),
                ElementsAre(utc("2026-03-29 01:00"), utc("2026-03-29 02:00")));
}

TEST_F(Schedule, TheStrictestWins) {
    load("UTC", R"([power]
        cap_w = 900
        [[schedule]]
        from = '03:00'
        to = '04:00'
        pause = true
        [[schedule]]
        from = '02:00'
        to = '05:00'
        cap_w = 500
        [[schedule]]
        from = '01:00'
        to = '05:00'
        cap_w = 1000)");
    EXPECT_EQ(at(utc("2026-01-05 00:00")), (config::Allowance{ScheduleState::none, 900}));
    EXPECT_EQ(at(utc("2026-01-05 01:00")), (config::Allowance{ScheduleState::none, 900}));
    EXPECT_EQ(at(utc("2026-01-05 02:00")), (config::Allowance{ScheduleState::cap, 500}));
    EXPECT_EQ(at(utc("2026-01-05 03:00")).schedule, ScheduleState::pause);
}

TEST_F(Schedule, AnyEntryHoldsForItsLengthOnEachOfItsDays) {
    platform::use_time_zone("UTC");
    std::mt19937 random(21);
    const std::time_t monday = utc("2026-01-05 00:00");
    for (int trial = 0; trial < 50; ++trial) {
        const int from = static_cast<int>(random() % 24);
        const int hours = 1 + static_cast<int>(random() % 23);
        config_.schedule = {{.days = random() % 128,
                             .from_minute = 60 * from,
                             .to_minute = 60 * ((from + hours) % 24),
                             .pauses = true}};
        size_t paused = 0;
        for (int hour = 0; hour < 7 * 24; ++hour)
            paused += at(monday + 3600L * hour).schedule == ScheduleState::pause ? 1 : 0;
        EXPECT_EQ(paused, hours * config_.schedule[0].days.count());
    }
}

TEST_F(Schedule, IsReadAsPeopleTypeIt) {
    const auto entry = [](const std::string& zone, const std::string& keys) {
        return power_config("[rig]\ntimezone = '" + zone + "'\n[[schedule]]\ncap_w = 5\n" + keys);
    };
    const config::Config clean =
        entry("America/New_York", "days = 'mon,wed,fri,sat,sun'\nfrom = '07:00'\nto = '24:00'");
    const config::Config typed =
        entry(" america/NEW_YORK", "DAYS = 'Fri - Monday , We'\r\nfrom = ' 7:00'\r\nto = '24:00:00'");
    EXPECT_THAT(config::changed_sections(clean, typed), ElementsAre());
    EXPECT_THAT(config::to_json(typed), testing::AllOf(HasSubstr(R"("days": "mon, wed, fri, sat, sun")"),
                                                       HasSubstr(R"("from": "07:00")")));
}

TEST_F(Schedule, ABrokenOneIsRefusedWithItsPlace) {
    std::string many;
    for (int i = 0; i < 101; ++i) many += "[[schedule]]\npause = true\n";
    std::vector<std::pair<std::string, std::string>> cases = {
        {"[[schedule]]\ndays = 'mon-fry'", "adit.toml:3: schedule.days: 'fry' is no day"},
        {"[[schedule]]\ndays = 't'", "'t' is no day"},
        {"[[schedule]]\ndays = 'mon-wed-fri'", "'wed-fri' is no day"},
        {"[[schedule]]\ndays = ''", "'' is no day"},
        {"[[schedule]]\nfrom = '17:00'\npause = true", "adit.toml:2: schedule.to: is missing"},
        {"[[schedule]]\nfrom = '7:00'\nto = '07:00'", "adit.toml:4: schedule.to: is the same as from"},
        {"[[schedule]]\nfrom = '24:00'\nto = '07:00'", "schedule.from: must be before 24:00"},
        {"[[schedule]]\nfrom = 17:00:00", "adit.toml:3: schedule.from: must be text in quotes"},
        {"[[schedule]]\nfrom = 17:00\n", "text goes in \"straight quotes\""},
        {"[[schedule]]\npause = false", "the entry does nothing"},
        {"[[schedule]]\npause = true\ncap_w = 5", "adit.toml:4: schedule.cap_w: cannot stand with pause"},
        {"[power]\ncap_w = 0", "adit.toml:3: power.cap_w: must be from 1 to"},
        {many, "there may be 100 entries at most"}};
    for (const std::string time : {"5pm", "17", "17:5", "17:60", "24:01", "17.00", "-1:00", "17:00:30", ""})
        cases.emplace_back("[[schedule]]\nto = '" + time + "'", "adit.toml:3: schedule.to: must be a time");
    for (const std::string zone :
         {"Berlin", "Europe", "UTC+1", "../zoneinfo/UTC", "/etc/passwd", "zone.tab", "UTC/UTC"})
        cases.emplace_back("[rig]\ntimezone = '" + zone + "'", "adit.toml:3: rig.timezone: is no zone");
    for (const auto& [text, expected] : cases) {
        const std::string& sections = text;
        EXPECT_THAT([&] { power_config(sections); },
                    testing::ThrowsMessage<config::Error>(HasSubstr(expected)))
            << text;
    }
}

std::vector<std::pair<double, ShareVerdict>> shared(double cap_w, const std::vector<rig::PowerNeed>& needs) {
    std::vector<std::pair<double, ShareVerdict>> all;
    for (const rig::PowerShare& share : rig::share_power(cap_w, needs))
        all.emplace_back(share.limit_w, share.verdict);
    return all;
}

TEST(PowerShares, AreTheSameFractionOfEachCardsRange) {
    using testing::Pair;
    const std::vector<rig::PowerNeed> needs = {{100, 300, 100}, {100, 200, 100}, {80, 120, 80}};
    const auto mines = [](double watts) { return Pair(watts, ShareVerdict::mine); };
    EXPECT_THAT(shared(450, needs), ElementsAre(mines(200), mines(150), mines(100)));
    EXPECT_THAT(shared(5000, needs), ElementsAre(mines(300), mines(200), mines(120)));
    EXPECT_THAT(shared(180, needs), ElementsAre(mines(100), Pair(100, ShareVerdict::no_room), mines(80)));
    EXPECT_THAT(shared(400, {{100, 250, 250}, {100, 250, 250}}),
                ElementsAre(mines(200), Pair(200, ShareVerdict::unconfirmed)));
    EXPECT_THAT(shared(400, {{100, 250, {}}}), ElementsAre(Pair(250, ShareVerdict::unconfirmed)));
}

TEST(PowerShares, NeverPassTheCapAndWasteLittleOnceTheDriverFollows) {
    std::mt19937 random(22);
    const auto watts = [&](int least, int most) {
        return std::uniform_int_distribution(least * 4, most * 4)(random) / 4.0;
    };
    for (int trial = 0; trial < 1000; ++trial) {
        std::vector<rig::PowerNeed> needs(1 + random() % 12);
        for (rig::PowerNeed& need : needs) {
            need = {.least_w = watts(50, 150), .reported_w = watts(50, 400)};
            need.wanted_w = need.least_w + (random() % 4 == 0 ? 0 : watts(0, 250));
        }
        const double cap_w = watts(1, 3000);
        const std::vector<rig::PowerShare> first = rig::share_power(cap_w, needs);
        double possible_w = 0;
        for (size_t i = 0; i < needs.size(); ++i) {
            ASSERT_TRUE(first[i].limit_w >= needs[i].least_w && first[i].limit_w <= needs[i].wanted_w);
            if (first[i].verdict == ShareVerdict::mine)
                possible_w += std::max(first[i].limit_w, *needs[i].reported_w);
            needs[i].reported_w = first[i].limit_w;
        }
        ASSERT_LE(possible_w, cap_w);

        const std::vector<rig::PowerShare> settled = rig::share_power(cap_w, needs);
        double given_w = 0;
        double wanted_w = 0;
        for (size_t i = 0; i < needs.size(); ++i) {
            ASSERT_EQ(settled[i].limit_w, first[i].limit_w);
            if (settled[i].verdict == ShareVerdict::no_room) continue;
            ASSERT_EQ(settled[i].verdict, ShareVerdict::mine);
            given_w += settled[i].limit_w;
            wanted_w += needs[i].wanted_w;
        }
        ASSERT_GT(given_w, std::min(cap_w, wanted_w) - static_cast<double>(needs.size()));
    }
}

}  // namespace
}  // namespace adit::test
