// The config's URLs, and what each service is sent and answers.
#include <gmock/gmock.h>

#include <random>

#include "config/config.hpp"
#include "platform/json.hpp"
#include "platform/text.hpp"
#include "rig/alerts/message.hpp"
#include "rig/alerts/services.hpp"

namespace adit::rig::alerts {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

constexpr Service chat_services[] = {Service::discord, Service::slack, Service::telegram, Service::ntfy};

config::Config with_alerts(const std::string& keys) {
    return config::parse(
        "[[pool]]\nurl = 'stratum+tcp://pool.example:1'\nuser = 'u'\nalgo = 'quark'\n[alerts]\n" + keys,
        "adit.toml");
}

config::AlertTarget target_at(Service service) {
    return {service, "name", config::parse_web_url("https://host.example/hush-hush?key=mum-mum")};
}

TEST(AlertUrls, AreTakenAsTheServicesGiveThem) {
    for (const char* keys :
         {"discord = 'https://discord.com/api/webhooks/12/hush'",
          "Discord = ' https://ptb.discordapp.com/api/v10/webhooks/12/hush?thread_id=3 '",
          "discord = 'http://127.0.0.1:8000/hush'", "slack = 'https://hooks.slack.com/services/T1/B1/hush'",
          "slack = 'https://chat.example/hooks/hush'",
          "telegram = 'https://api.telegram.org/bot1:hush/sendMessage?chat_id=-100'",
          "telegram = 'http://[::1]:8081/bot1:hush/sendmessage?message_thread_id=2&chat_id=@x'",
          "ntfy = 'https://:tk_hush@ntfy.sh/Hush_1?priority=high'", "ntfy = 'http://nas/ntfy/hush'",
          "heartbeat = ['https://hc-ping.com/hush']", "webhook = 'http://nas?hush'"}) {
        const config::Config config = with_alerts(keys);
        EXPECT_EQ(config.alerts.targets.size(), 1) << keys;
        EXPECT_THAT(config.warnings, testing::IsEmpty()) << keys;
        EXPECT_THAT(platform::lower_case(config::to_json(config)), Not(HasSubstr("hush")));
    }
}

TEST(AlertUrls, OfAListAreNumbered) {
    const config::Config config =
        with_alerts("slack = []\nntfy = ['http://a/x', 'http://b/x', 'http://a/x']");
    ASSERT_EQ(config.alerts.targets.size(), 2);
    EXPECT_EQ(config.alerts.targets[1].name, "ntfy 2");
    EXPECT_THAT(config.warnings,
                testing::ElementsAre("adit.toml:7: alerts.ntfy: URL 3 is there twice, and is used once"));
    const auto shown = nlohmann::json::parse(config::to_json(config))["alerts"];
    EXPECT_EQ(shown["ntfy"], nlohmann::json::array({"http://a:80/***", "http://b:80/***"}));
    EXPECT_EQ(shown["webhook"], "");
}

TEST(AlertUrls, ThatCannotWorkAreRefusedAndNotRepeated) {
    const std::pair<const char*, const char*> cases[] = {
        {"discord = 'https://discord.com/channels/12/hush'", "alerts.discord: must look like"},
        {"discord = 'https://discord.com/api/webhooks/12'", "must look like"},
        {"discord = 'https://discord.com/api/webhooks/12/hush/slack'", "must look like"},
        {"discord = 'https://discord.com'", "must look like"},
        {"discord = 'http://discord.com/api/webhooks/12/hush'", "must start with https://"},
        {"discord = 'https://hooks.slack.com/services/T/B/hush'", "belongs under alerts.slack"},
        {"slack = 'https://hooks.slack.com/triggers/T/1/hush'", "that of an incoming webhook"},
        {"telegram = 'https://api.telegram.org/bot1:hush/sendMessage'", "names no chat"},
        {"telegram = 'https://api.telegram.org/bot1:hush/sendMessage?chat_id='", "names no chat"},
        {"telegram = 'https://api.telegram.org/1:hush/sendMessage?chat_id=1'", "must look like"},
        {"telegram = 'https://api.telegram.org/bot1:hush/getUpdates'", "must look like"},
        {"telegram = 'https://api.telegram.org/bot1:hush/sendMessage?chat_id=1&text=hi'",
         "must not set text"},
        {"telegram = '1:hush'", "must look like https://"},
        {"ntfy = 'https://ntfy.sh/'", "must end in the topic"},
        {"ntfy = 'https://ntfy.sh/hush.1'", "must end in the topic"},
        {"ntfy = ['https://ntfy.sh/hush', 'ntfy.sh/hush']", "alerts.ntfy: URL 2 must look like"},
        {"ntfy = https://ntfy.sh/hush", "straight quotes"},
        {"heartbeat = 5", "must be a URL in quotes, or a list of them"},
        {"heartbeat = [1, 2, 3, 4, 5, 6, 7, 8, 9]", "has more than 8 URLs"}};
    for (const auto& each : cases) {
        EXPECT_THAT([&] { with_alerts(each.first); }, testing::ThrowsMessage<config::Error>(testing::AllOf(
                                                          HasSubstr(each.second), Not(HasSubstr("hush")))))
            << each.first;
    }
}

TEST(AlertUrls, ThatMayWorkGetAWarning) {
    EXPECT_THAT(with_alerts("webhook = 'https://discord.com/api/webhooks/12/hush'").warnings,
                testing::ElementsAre("adit.toml:6: alerts.webhook: belongs under alerts.discord"));
    EXPECT_THAT(with_alerts("telegram = 'http://nas/bot1:hush/sendMessage'").warnings,
                testing::ElementsAre(HasSubstr("names no chat")));
}

TEST(AlertText, LeavesTheMinersOwnWordsAlone) {
    for (const Service service : chat_services) {
        for (const char* text :
             {"rig_01: GPU 3 (GeForce RTX 3070, 0000:c1:00.0): over after 1.5 s. Was: 28.1 MH/s",
              "cannot write /var/lib/adit/nonces at 12:05; offset +1000, it is ÆØ...", "two  spaces "})
            EXPECT_EQ(defused(text, service), text);
    }
}

TEST(AlertText, MentionsNobodyAndLinksNowhere) {
    const std::tuple<Service, const char*, const char*> cases[] = {
        {Service::discord, "@everyone <@12> <@&3> <#4>", R"([@]everyone \<[@]12> \<[@]&3> \<[#]4>)"},
        {Service::discord, "**a** __b__ `c` ||d|| \\*", R"(\*\*a\*\* \_\_b\_\_ \`c\` \|\|d\|\| \\\*)"},
        {Service::discord, "[x](https://a.bc) discord.gg/x", "[x](https[:]//a[.]bc) discord[.]gg/x"},
        {Service::slack,
         "<!channel> <http://a|b> &amp; :fire:", "&lt;!channel&gt; &lt;http[:]//a|b&gt; &amp;amp; [:]fire:"},
        {Service::telegram, "@name /start /_x /a_/b #tag $BTC", "[@]name [/]start [/]_x /a_/b [#]tag [$]BTC"},
        {Service::telegram, "t.me/x tg://user 10.0.0.1 +15551234567",
         "t[.]me/x tg[:]//user 10.0[.]0[.]1 [+]15551234567"},
        {Service::ntfy, "me@a.bc mailto:me сайт.рф", "me[@]a[.]bc mailto[:]me сайт[.]рф"}};
    for (const auto& [service, text, safe] : cases) EXPECT_EQ(defused(text, service), safe);
}

TEST(AlertText, AnyTextIsDefusedAndFitsItsService) {
    const char* pieces[] = {"@", "here", "/", "_", ".", "com", ":", "//", "<",    "!",
                            "&", "*",    "#", " ", "1", "é",   "😀", "\n", "\xff", "\\"};
    std::mt19937 random(7);
    const auto noise = [&](size_t length) {
        std::string text;
        while (text.size() < length) text += pieces[random() % std::size(pieces)];
        return text;
    };
    for (int round = 0; round < 24; ++round) {
        TroubleBoard board;
        for (size_t count = 1 + random() % (round < 12 ? 2 : 40); count > 0; --count)
            board.raise(*alarm_for({"pool", noise(10), noise(random() % 500)}, false, {}), {});
        const Service service = chat_services[round % 4];
        const std::string message = compose(board.news_for({}), noise(80), service, {});
        EXPECT_LE(message.size(), rules_of(service).max_bytes);
        EXPECT_EQ(platform::valid_utf8(message), message);
        EXPECT_THAT(message,
                    Not(testing::ContainsRegex(
                        "@[a-z0-9_]|:/|[a-z0-9]\\.[a-z]|(^|[^a-z0-9_/])/[a-z0-9_]+($|[^a-z0-9_/])")));
        if (service == Service::slack) {
            EXPECT_THAT(message, Not(HasSubstr("<")));
        }
    }
}

TEST(AlertReplies, SayWhetherAndWhenToTryAgain) {
    using Kind = Outcome::Kind;
    struct Case {
        Service service;
        platform::HttpCall::Reply reply;
        Kind kind;
        Duration wait;
        const char* why;
    };
    const Case cases[] = {
        {Service::discord, {.status = 204}, Kind::delivered, 0s, ""},
        {Service::discord,
         {.status = 204, .headers = {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset-after", "1.5"}}},
         Kind::delivered,
         1500ms,
         ""},
        {Service::discord,
         {.status = 429, .body = R"({"retry_after": 64.5})"},
         Kind::limited,
         64500ms,
         "429"},
        {Service::discord, {.status = 404}, Kind::deleted, 0s, "has been deleted"},
        {Service::slack, {.status = 429, .headers = {{"retry-after", "30"}}}, Kind::limited, 30s, "429"},
        {Service::slack, {.status = 429, .headers = {{"retry-after", "1e99"}}}, Kind::limited, 24h, "429"},
        {Service::slack,
         {.status = 429, .headers = {{"retry-after", "nan"}}, .body = "[[["},
         Kind::limited,
         0s,
         "429"},
        {Service::slack,
         {.status = 429, .headers = {{"retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"}}},
         Kind::limited,
         24h,
         "429"},
        {Service::slack, {.status = 410}, Kind::refused, 0s, "archived"},
        {Service::slack, {.status = 302}, Kind::refused, 0s, "redirects"},
        {Service::telegram,
         {.status = 429, .body = R"({"parameters": {"retry_after": 7}})"},
         Kind::limited,
         7s,
         "429"},
        {Service::telegram,
         {.status = 429, .body = R"({"parameters": [], "retry_after": "x"})"},
         Kind::limited,
         0s,
         "429"},
        {Service::telegram,
         {.status = 400, .body = "migrate_to_chat_id hush-hush"},
         Kind::refused,
         0s,
         "supergroup"},
        {Service::ntfy, {.status = 429, .body = R"({"code": 42908})"}, Kind::limited, 1h, "quota"},
        {Service::ntfy, {.status = 502, .body = "cannot reach /hush-hush"}, Kind::failed, 0s, "502"},
        {Service::webhook, {.failure = "bad /hush-hush or mum-mum"}, Kind::failed, 0s, "bad *** or ***"},
        {Service::webhook, {.failure = "timeout", .was_sent = true}, Kind::unanswered, 0s, "timeout"}};
    for (const Case& each : cases) {
        EXPECT_THAT(outcome_of(target_at(each.service), each.reply),
                    testing::FieldsAre(each.kind, each.wait,
                                       testing::AllOf(HasSubstr(each.why), Not(HasSubstr("hush")))))
            << "case " << &each - cases;
    }
}

}  // namespace
}  // namespace adit::rig::alerts
