#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "cuda/advice.hpp"
#include "platform/backoff.hpp"
#include "platform/lines.hpp"
#include "platform/subnet.hpp"
#include "platform/text.hpp"
#include "platform/throttle.hpp"
#include "rig/workers/rate_meter.hpp"

namespace adit::test {
namespace {

using namespace std::chrono_literals;

TEST(LineBuffer, GivesTheSameLinesHoweverTheStreamIsCut) {
    std::mt19937 random(9);
    std::vector<std::string> lines;
    std::string stream;
    for (int i = 0; i < 500; ++i)
        stream += lines.emplace_back(random() % 41, static_cast<char>('a' + i % 26)) + '\n';

    platform::LineBuffer buffer(40);
    std::vector<std::string> seen;
    for (size_t at = 0, size = 0; at < stream.size(); at += size) {
        size = random() % 100;
        buffer.append(stream.substr(at, size));
        while (const auto line = buffer.next()) seen.emplace_back(*line);
    }
    EXPECT_EQ(seen, lines);
    EXPECT_FALSE(buffer.overflowed());
}

TEST(LineBuffer, GivesNothingAfterALinePastItsLimit) {
    platform::LineBuffer buffer(4);
    buffer.append("good\ntoo long\nok\n");
    EXPECT_EQ(buffer.next(), "good");
    EXPECT_FALSE(buffer.next());
    buffer.append("ok\n");
    EXPECT_FALSE(buffer.next());
    EXPECT_TRUE(buffer.overflowed());
}

TEST(Backoff, StartsWithinASecondAndIsCapped) {
    platform::Backoff backoff;
    for (const Duration wait : std::vector<Duration>{500ms, 1s, 2s, 4s, 8s, 16s, 30s, 30s})
        EXPECT_EQ(backoff.next(), wait);
    backoff.reset();
    EXPECT_EQ(backoff.next(), 500ms);
}

TEST(Throttle, OpensAgainInTheNextPeriod) {
    platform::Throttle throttle(2, 10s);
    const Instant start;
    EXPECT_TRUE(throttle.allow(start));
    EXPECT_TRUE(throttle.allow(start + 1s));
    EXPECT_FALSE(throttle.allow(start + 9s));
    EXPECT_TRUE(throttle.allow(start + 10s));
}

TEST(Loop, TimersDoNotCountTheTimeInWhichItStoodStill) {
    platform::Loop loop;
    Instant resumed_at;
    platform::Timer hang(loop, [&] {
        std::this_thread::sleep_for(1500ms);
        resumed_at = Clock::now();
    });
    platform::Timer timeout(loop, [&] { loop.stop(); });
    hang.start({});
    timeout.start(1s);
    loop.run();
    EXPECT_GE(Clock::now() - resumed_at, 300ms);
}

TEST(Subnet, HoldsItsAddressesAndNoOthers) {
    const auto holds = [](const char* subnet, const char* address) {
        return platform::Subnet::parse(subnet).contains(platform::Subnet::parse(address).address);
    };
    EXPECT_TRUE(holds("192.168.1.77/25", "192.168.1.127"));
    EXPECT_FALSE(holds("192.168.1.77/25", "192.168.1.128"));
    EXPECT_TRUE(holds("192.168.1.0/24", "::ffff:192.168.1.9"));
    EXPECT_TRUE(holds("0.0.0.0/0", "203.0.113.1"));
    EXPECT_FALSE(holds("0.0.0.0/0", "::1"));
    EXPECT_TRUE(holds("[FD00::]/8", "fdab::1"));
    EXPECT_FALSE(holds("10.0.0.1", "10.0.0.2"));
    for (const char* bad : {"", "rig01", "10.0.0", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8/8", "::/129"})
        EXPECT_THROW(platform::Subnet::parse(bad), std::invalid_argument) << bad;
}

TEST(Text, ReadsWell) {
    EXPECT_EQ(platform::trimmed("\u00a0 a b\t\r\n"), "a b");
    EXPECT_EQ(platform::printable("a\nb\x1b[0m\xc2\x9b"
                                  "cdef",
                                  11),
              "a?b?[0m?cd...");
    EXPECT_EQ(platform::printable("Süd 显卡 ⛏", 100), "Süd 显卡 ⛏");
    EXPECT_EQ(platform::printable("显卡", 5), "显...");
    EXPECT_EQ(platform::printable("a\xff\u2028\u200b\ufeff\x7f", 100), "a\ufffd????");
    EXPECT_EQ(platform::rate_text(0, "H/s"), "0 H/s");
    EXPECT_EQ(platform::rate_text(999.99e6, "H/s"), "1 GH/s");
    EXPECT_EQ(platform::rate_text(281.44e6, "H/s"), "281.4 MH/s");
    EXPECT_EQ(platform::duration_text(725s), "12 min 5 s");
    EXPECT_EQ(platform::duration_text(76h), "3 d 4 h");
}

TEST(RateMeter, ForgetsOldReadings) {
    rig::RateMeter meter;
    uint64_t hashes = 0;
    for (int second = 0; second < 60; ++second)
        meter.add({Instant(1s * second), hashes += second < 30 ? 500 : 100});
    EXPECT_EQ(meter.rate(Instant(61s)), 100);
    EXPECT_EQ(meter.rate(Instant(63s)), 0);
}

TEST(Advice, NamesTheCauseAndTheCure) {
    EXPECT_EQ(kernels::old_driver_advice(12040, 13000),
              "the NVIDIA driver is too old: it runs CUDA 12.4 and this build needs CUDA 13; install version "
              "580 or later");
    EXPECT_EQ(kernels::old_driver_advice(0, 12090), "no NVIDIA driver found; install version 525 or later");
    EXPECT_EQ(kernels::no_code_advice(61),
              "this build has no code for the card (sm_61); build with 'make ARCH=61' and CUDA 12");
}

}  // namespace
}  // namespace adit::test
