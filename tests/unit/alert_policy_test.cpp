// What the targets hear, and when, on a simulated clock.
#include <gmock/gmock.h>

#include <random>

#include "platform/text.hpp"
#include "rig/alerts/policy.hpp"

namespace adit::rig::alerts {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using Texts = std::vector<std::string>;

/// A rig of twelve cards and two pools, with targets that answer at once.
class AlertedRig {
public:
    explicit AlertedRig(const std::vector<Service>& services = {Service::discord}) {
        for (size_t i = 0; i < 12; ++i)
            rig.devices.push_back({.index = i,
                                   .name = "NVIDIA GeForce RTX 3070 Ti",
                                   .pci = formatted("0000:{:02x}:00.0", i + 1),
                                   .state = "mining",
                                   .rate = 1});
        for (const Service service : services) add_target(service, formatted("{}", targets.size()));
    }

    void add_target(Service service, const std::string& name) {
        targets.push_back({service, name, {"https://host/" + name, "https://host/***"}});
        policy.configure("shed", targets, now);
    }

    void raise(const Problem& problem, std::optional<uint64_t> condition = {}, Duration so_far = {}) {
        std::optional<Alarm> alarm = alarm_for(problem, condition.has_value(), rig);
        if (!alarm) return;
        alarm->condition = condition;
        alarm->so_far = so_far;
        policy.board().raise(*alarm, now);
    }

    void stop_card(size_t card, const std::string& text = "it crashed; restarting it") {
        rig.devices[card].state = "restarting";
        raise({.kind = "worker", .subject = formatted("GPU {}", card), .text = text, .stops_card = true});
    }

    void set_pool(bool is_up) {
        rig.pools[0].state = is_up ? "mining" : "down";
        if (!is_up) raise({"pool", "pool main", "cannot connect"});
    }

    /// Returns what the first target took meanwhile.
    Texts pass(Duration time, Duration step = 1s) {
        const size_t before = heard["0"].size();
        for (const Instant end = now + time; now < end;) {
            now += step;
            policy.observe(rig, now);
            for (const Policy::Post& post : policy.take_due(now)) answer(post);
        }
        return {heard["0"].begin() + static_cast<std::ptrdiff_t>(before), heard["0"].end()};
    }

    /// Through the stored text.
    void restart(std::chrono::seconds absence) {
        const std::string text = to_text(policy.stored(), {now, 5000});
        now += absence;
        policy = Policy(0s);
        policy.configure("shed", targets, now);
        policy.restore(parse_stored_alerts(text, {now, 5000 + absence.count()}), now);
    }

    Instant now{100h};
    Snapshot rig{.state = "mining",
                 .pools = {{.name = "main", .state = "mining"}, {.name = "eu", .state = "standby"}}};
    std::vector<config::AlertTarget> targets;
    Policy policy{0s};
    std::map<std::string, std::optional<Outcome>> answers;  ///< Nothing for one that hangs.
    std::map<std::string, Texts> heard;
    std::map<std::string, std::vector<Instant>> tries;

private:
    void answer(const Policy::Post& post) {
        const std::string& name = post.target.name;
        tries[name].push_back(now);
        const std::optional<Outcome> outcome = answers.try_emplace(name, Outcome{}).first->second;
        if (!outcome) return;
        if (outcome->kind == Outcome::Kind::delivered) heard[name].push_back(post.text);
        policy.answered(post.id, *outcome, now);
    }
};

const Problem too_hot{.kind = "hot", .subject = "GPU 2", .text = "it has reached 91 C", .topic = "hot"};
const Outcome no_network{.kind = Outcome::Kind::failed, .why = "cannot connect"};
constexpr const char* card_2 = "GPU 2 (NVIDIA GeForce RTX 3070 Ti, 0000:03:00.0)";

TEST(AlertPolicy, NamesTheRigAndTheCardAndSaysWhenItIsOver) {
    AlertedRig rig;
    rig.raise(too_hot, 1);
    EXPECT_THAT(rig.pass(4s), ElementsAre(formatted("🔴 shed: {}: it has reached 91 C", card_2)));
    EXPECT_THAT(rig.pass(5min), IsEmpty());
    rig.policy.board().release(1);
    EXPECT_THAT(rig.pass(15s),
                ElementsAre(formatted("✅ shed: {}: over after 5 min 5 s. Was: it has reached 91 C", card_2)));
    EXPECT_THAT(rig.pass(2h, 1min), IsEmpty());
    EXPECT_THAT(rig.policy.board().contents().troubles, IsEmpty());
}

TEST(AlertPolicy, ACardIsBackOnlyWhenItHasARate) {
    AlertedRig rig;
    rig.stop_card(2);
    EXPECT_THAT(rig.pass(5s), SizeIs(1));
    rig.stop_card(2);
    rig.rig.devices[2].state = "mining";
    rig.rig.devices[2].rate = 0;
    EXPECT_THAT(rig.pass(30s), IsEmpty());
    rig.stop_card(2, "it hangs; disabling it");
    EXPECT_THAT(rig.pass(30s), ElementsAre(testing::EndsWith("): it hangs; disabling it (3 times)")));
    rig.rig.devices[2].state = "mining";
    rig.rig.devices[2].rate = 1;
    EXPECT_THAT(rig.pass(15s), ElementsAre(HasSubstr("over after 1 min 6 s; it works again. Was: it hangs")));
}

TEST(AlertPolicy, AMomentsTroubleIsOneMessage) {
    AlertedRig rig;
    rig.set_pool(false);
    rig.set_pool(true);
    EXPECT_THAT(rig.pass(1min),
                ElementsAre("✅ shed: pool main: over after 1 s; it works again. Was: cannot connect"));
}

TEST(AlertPolicy, AStormIsOneMessageThatNamesEveryCard) {
    AlertedRig rig;
    for (size_t card = 0; card < 12; ++card) {
        rig.stop_card(card, std::string(300, 'x'));
        EXPECT_THAT(rig.pass(1s), IsEmpty());
    }
    const Texts alarm = rig.pass(1min);
    for (DeviceSnapshot& card : rig.rig.devices) {
        card.state = "mining";
        EXPECT_THAT(rig.pass(1s), IsEmpty());
    }
    const Texts end = rig.pass(1min);
    ASSERT_THAT(alarm, ElementsAre(testing::StartsWith("🔴 shed: 12 problems\n")));
    ASSERT_THAT(end, ElementsAre(testing::StartsWith("✅ shed: 12 problems over\n")));
    for (const DeviceSnapshot& card : rig.rig.devices)
        EXPECT_THAT((Texts{alarm[0], end[0]}), testing::Each(HasSubstr(card.pci)));
}

TEST(AlertPolicy, AFlappingPoolIsOneTrouble) {
    const std::pair<Duration, size_t> cases[] = {{5s, 2}, {30s, 4}, {5min, 4}, {20min, 6}};
    for (const auto& [time_up, messages] : cases) {
        AlertedRig rig;
        const Duration step = std::max<Duration>(1s, time_up / 60);
        for (int i = 0; i < 20; ++i) {
            rig.set_pool(false);
            rig.pass(std::max<Duration>(30s, step), step);
            rig.set_pool(true);
            rig.pass(time_up, step);
        }
        rig.pass(1h, 1min);
        EXPECT_THAT(rig.heard["0"], SizeIs(messages)) << to_seconds(time_up);
        EXPECT_THAT(rig.heard["0"].back(), HasSubstr("over after"));
    }
}

TEST(AlertPolicy, ASecondAccidentDoesNotDelayItsEnd) {
    AlertedRig rig;
    for (int i = 0; i < 2; ++i) {
        rig.raise(too_hot, 1);
        EXPECT_THAT(rig.pass(10s), SizeIs(1));
        rig.policy.board().release(1);
        EXPECT_THAT(rig.pass(15s), ElementsAre(HasSubstr("over after")));
        rig.pass(30min, 1min);
    }
}

TEST(AlertPolicy, AnEventIsToldOnceWhileItRepeatsAndANoteNever) {
    AlertedRig rig;
    rig.raise({"choice", "GPU 2", "moving to a pool that pays more"});
    rig.raise({"stop", "rig", "the miner stopped"}, 1);
    for (int i = 0; i < 10; ++i) {
        rig.raise({"xid", "GPU 2", "Xid 63"});
        rig.pass(30min, 1min);
    }
    EXPECT_THAT(rig.heard["0"], ElementsAre(testing::StartsWith(formatted("🟠 shed: {}: Xid 63", card_2))));
    rig.pass(1h, 1min);
    rig.raise({"xid", "GPU 2", "Xid 63"});
    EXPECT_THAT(rig.pass(5s), SizeIs(1));
}

TEST(AlertPolicy, ABacklogIsOneMessageWithWhatIsOpenFirst) {
    AlertedRig rig({Service::discord, Service::slack, Service::ntfy});
    rig.answers = {{"0", no_network}, {"2", std::nullopt}};
    for (uint64_t i = 0; i < 3; ++i) {
        rig.raise(too_hot, i);
        rig.pass(1min, 5s);
        rig.policy.board().release(i);
        rig.pass(2h, 1min);
    }
    rig.stop_card(5);
    rig.pass(5s);
    EXPECT_THAT(rig.heard["1"], SizeIs(7));
    EXPECT_THAT(rig.policy.notices(), ElementsAre("alerts do not reach 0: cannot connect"));
    rig.answers.erase("0");
    EXPECT_THAT(rig.pass(1min),
                ElementsAre(AllOf(testing::StartsWith("🔴 shed: 1 problem, and 3 over\n🔴 GPU 5"),
                                  HasSubstr("(began 6 h 3 min ago)"))));
    EXPECT_THAT(rig.policy.notices(), IsEmpty());
}

TEST(AlertPolicy, TroubleThatGoesOnAcrossARestartIsNotToldAgain) {
    AlertedRig rig;
    const Problem missing{"missing", "rig", "a card is missing"};
    rig.raise(too_hot, 1);
    rig.raise(missing, 2);
    rig.raise({.kind = "reboot", .subject = "rig", .text = "reboot 1 of 3", .stops_rig = true});
    rig.policy.hurry(rig.now);
    EXPECT_THAT(rig.pass(1s), ElementsAre(HasSubstr("3 problems")));
    EXPECT_THAT(rig.pass(59s), IsEmpty());

    rig.restart(4min);
    rig.rig.state = rig.rig.devices[2].state = "starting";
    rig.raise(missing, 1);
    EXPECT_THAT(rig.pass(1min), IsEmpty());
    rig.rig.state = rig.rig.devices[2].state = "mining";
    EXPECT_THAT(rig.pass(1min),
                ElementsAre(AllOf(HasSubstr("over after 6 min 1 s. Was: it has reached"),
                                  HasSubstr("it works again. Was: reboot"), Not(HasSubstr("missing")))));
}

TEST(AlertPolicy, ACardThatHasGoneIsNotTakenForTheOneWithItsNumber) {
    AlertedRig rig;
    rig.stop_card(2);
    rig.pass(5s);
    rig.restart(1min);
    rig.rig.devices.erase(rig.rig.devices.begin() + 2);
    rig.rig.devices[2].index = 2;
    EXPECT_THAT(rig.pass(1min), IsEmpty());
    rig.rig.uptime_s = 600;
    rig.rig.missing = "a card is missing";
    EXPECT_THAT(rig.pass(1min), IsEmpty());
    rig.rig.missing.clear();
    EXPECT_THAT(rig.pass(1min), ElementsAre(HasSubstr(formatted("🟠 shed: {}: no longer in use", card_2))));
}

TEST(AlertPolicy, AMinerThatKeepsCrashingIsOneTrouble) {
    AlertedRig rig;
    rig.rig.state = "starting";
    for (int i = 0; i < 30; ++i) {
        rig.raise({"crash", "rig", "the miner crashed"}, {}, 5s);
        rig.pass(2s);
        rig.restart(5s);
    }
    EXPECT_THAT(rig.heard["0"], ElementsAre(HasSubstr("the miner has started again")));
    rig.rig.state = "mining";
    EXPECT_THAT(
        rig.pass(15s),
        ElementsAre("✅ shed: over after 3 min 36 s; it works again. Was: the miner crashed (30 times)"));
}

TEST(AlertPolicy, AnOutageIsMeasuredAgainWhenTheClockIsSet) {
    AlertedRig rig;
    rig.raise({"crash", "rig", "it lost power"});
    rig.policy.board().backdate("crash", rig.now - 2h);
    EXPECT_THAT(rig.pass(15s), ElementsAre(HasSubstr("over after 2 h 0 min")));
}

TEST(AlertPolicy, WhatOnlySeemsToEndIsNotOver) {
    AlertedRig rig;
    rig.raise({"spare", "rig", "mining at the backup"}, 1);
    rig.raise({"prices", "prices", "no answer"}, 2);
    rig.raise({.kind = "reboot", .subject = "rig", .text = "reboot 1 of 3", .stops_rig = true});
    EXPECT_THAT(rig.pass(5s), SizeIs(1));
    rig.policy.board().withdraw("reboot");
    rig.policy.board().release(1);
    rig.rig.state = "connecting";
    EXPECT_THAT(rig.pass(1min), IsEmpty());
    rig.restart(5s);
    rig.rig.state = "mining";
    EXPECT_THAT(rig.pass(30s), ElementsAre(AllOf(HasSubstr("backup"), Not(HasSubstr("\n")))));
    rig.rig.uptime_s = 60;
    EXPECT_THAT(rig.pass(30s), ElementsAre(HasSubstr("prices: over after")));
}

TEST(AlertPolicy, ANewTargetHearsOnlyWhatIsOpen) {
    AlertedRig rig(std::vector<Service>{});
    rig.raise({"xid", "GPU 2", "Xid 63"});
    rig.set_pool(false);
    rig.set_pool(true);
    rig.raise(too_hot, 1);
    rig.pass(30s);
    rig.add_target(Service::slack, "0");
    EXPECT_THAT(rig.pass(1min),
                ElementsAre(testing::EndsWith("shed: " + std::string(card_2) + ": it has reached 91 C")));
}

TEST(AlertPolicy, ADeadUrlIsLeftAloneUntilAReloadAndItsSuccessorIsTold) {
    AlertedRig rig({Service::discord, Service::telegram});
    rig.answers = {{"0", Outcome{.kind = Outcome::Kind::deleted, .why = "404"}},
                   {"1", Outcome{.kind = Outcome::Kind::refused, .why = "401"}}};
    rig.raise({"xid", "GPU 2", "Xid 63"});
    rig.pass(24h, 1min);
    EXPECT_THAT(rig.tries["0"], SizeIs(1));
    EXPECT_THAT(rig.tries["1"], SizeIs(9));
    EXPECT_THAT(rig.policy.notices(), ElementsAre("alerts do not reach 0: 404; 'adit reload' tries it again",
                                                  "alerts do not reach 1: 401"));
    rig.answers.clear();
    rig.targets[0].url.whole += "new";
    rig.policy.configure("shed", rig.targets, rig.now);
    EXPECT_THAT(rig.pass(1s), ElementsAre(HasSubstr("Xid 63")));
    EXPECT_THAT(rig.heard["1"], SizeIs(1));
}

TEST(AlertPolicy, AWaitThatIsAskedForHoldsThroughAHurryAndARestart) {
    AlertedRig rig;
    rig.answers["0"] = {Outcome::Kind::limited, 90s, "429"};
    rig.raise(too_hot, 1);
    rig.pass(3s);
    rig.answers.clear();
    rig.restart(10s);
    rig.raise(too_hot, 1);
    rig.policy.hurry(rig.now);
    EXPECT_THAT(rig.pass(79s), IsEmpty());
    EXPECT_THAT(rig.pass(1s), SizeIs(1));
}

TEST(AlertPolicy, AWebhookGetsEachIncidentInOrderAndKeepsTheNewest) {
    AlertedRig rig({Service::webhook});
    rig.answers["0"] = no_network;
    for (int i = 0; i < 60; ++i) rig.policy.queue_for_webhooks(std::to_string(i));
    rig.pass(1s);
    rig.answers["0"] = {.kind = Outcome::Kind::refused, .why = "400"};
    rig.pass(1s);
    rig.answers.clear();
    const Texts posts = rig.pass(1min);
    ASSERT_THAT(posts, SizeIs(49));
    EXPECT_EQ(posts.front() + " " + posts.back(), "11 59");
}

TEST(AlertPolicy, TheHeartbeatStopsWhileTheRigIsNotWell) {
    AlertedRig rig({Service::heartbeat});
    EXPECT_THAT(rig.pass(3min), SizeIs(3));
    rig.rig.state = "paused";
    EXPECT_THAT(rig.pass(1min), SizeIs(1));
    for (int i = 0; i < 20; ++i) {
        rig.rig.state = "connecting";
        EXPECT_THAT(rig.pass(10s), IsEmpty());
        rig.rig.state = "mining";
        EXPECT_THAT(rig.pass(3s), IsEmpty());
    }
    EXPECT_THAT(rig.pass(20s), SizeIs(1));
    rig.rig.devices[0].state = "failed";
    EXPECT_THAT(rig.pass(2min), IsEmpty());
}

TEST(AlertPolicy, ADamagedFileIsRefused) {
    AlertedRig rig;
    rig.raise(too_hot, 1);
    const std::string text = to_text(rig.policy.stored(), {rig.now, 0});
    EXPECT_THAT(text, Not(HasSubstr("https")));
    const auto with = [&](const std::string& part, const char* other) {
        return std::string(text).replace(text.find(part), part.size(), other);
    };
    for (const std::string& bad :
         {std::string("[]"), text.substr(0, 50), with("\"details\":[{", "\"details\":[],\"x\":[{"),
          with("\"over_serial\":0", "\"over_serial\":5")})
        EXPECT_ANY_THROW(parse_stored_alerts(bad, {rig.now, 0})) << bad;
}

size_t most_within(const std::vector<Instant>& times, Duration span) {
    size_t most = 0;
    for (auto first = times.begin(); first != times.end(); ++first)
        most = std::max<size_t>(most, std::lower_bound(first, times.end(), *first + span) - first);
    return most;
}

void make_random_trouble(AlertedRig& rig, std::mt19937& random) {
    const size_t card = random() % 12;
    switch (random() % 9) {
        case 0: return rig.stop_card(card, formatted("fault {}", random() % 9));
        case 1: rig.rig.devices[card].state = "mining"; return;
        case 2: return rig.raise({"hot", formatted("GPU {}", card), "hot"}, card);
        case 3: return rig.policy.board().release(card);
        case 4: return rig.set_pool(random() % 2 == 0);
        case 5: return rig.raise({"tune", formatted("step {}", random()), "failed"});
        case 6: return rig.policy.hurry(rig.now);
        case 7: rig.answers["0"] = random() % 4 == 0 ? no_network : Outcome{}; return;
        default:
            if (random() % 8 == 0) rig.restart(5s);
    }
}

TEST(AlertPolicy, WhateverHappensItKeepsToTheLimitsAndEndsWhatItBegan) {
    for (const unsigned seed : {1, 2, 3}) {
        std::mt19937 random(seed);
        AlertedRig rig({Service::ntfy, Service::telegram});
        // A wild hour or a bad day.
        const Duration step = seed == 1 ? 2s : seed == 2 ? 30s : 5min;
        for (int i = 0; i < 320; ++i) {
            make_random_trouble(rig, random);
            rig.pass(step, step);
            ASSERT_LE(rig.policy.board().contents().troubles.size(), TroubleBoard::capacity);
        }
        rig.answers.clear();
        rig.set_pool(true);
        for (DeviceSnapshot& card : rig.rig.devices) {
            card.state = "mining";
            rig.policy.board().release(card.index);
        }
        rig.pass(4h, 10min);
        EXPECT_THAT(rig.policy.board().contents().troubles, IsEmpty()) << seed;
        EXPECT_THAT(rig.heard["0"].back(), HasSubstr("✅")) << seed;
        EXPECT_LE(static_cast<double>(rig.heard["0"].size()), 13 + to_seconds(320 * step + 4h) / 3600)
            << seed;
        EXPECT_LE(most_within(rig.tries["1"], 24h), 13 + 144) << seed;
        EXPECT_LE(most_within(rig.tries["1"], 1min), 13) << seed;
        EXPECT_LE(most_within(rig.tries["1"], 1s), 1) << seed;
    }
}

TEST(AlertPolicy, AFullBoardSaysThatThereIsMore) {
    AlertedRig rig;
    for (uint64_t i = 0; i < 150; ++i) rig.raise({"api", std::to_string(i), "in use"}, i);
    EXPECT_THAT(rig.policy.board().contents().troubles, SizeIs(TroubleBoard::capacity));
    EXPECT_THAT(rig.pass(5s), ElementsAre(testing::EndsWith("There is more: see 'adit incidents'")));
}

}  // namespace
}  // namespace adit::rig::alerts
