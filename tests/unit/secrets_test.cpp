#include "pool/secrets.hpp"

#include <gmock/gmock.h>

#include <random>

#include "platform/format.hpp"
#include "platform/json.hpp"

namespace adit::test {
namespace {

/// Each byte that is no letter or digit, in this form.
std::string escaped_as(const std::string& text, const char* form) {
    std::string escaped;
    for (const unsigned char byte : text)
        escaped += std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte))
                                           : formatted(fmt::runtime(form), int{byte});
    return escaped;
}

TEST(Secrets, AreHiddenHoweverAServerEscapesThem) {
    std::mt19937 random(6);
    const std::array<std::string_view, 14> marks = {"\"", "'", "\\", "/",  "<",   "&",   "%",
                                                    " ",  "+", "ü",  "显", "\\n", "%41", "="};
    const std::array<std::function<std::string(const std::string&)>, 5> escapes = {
        [](const std::string& text) { return text; },
        [](const std::string& text) { return platform::json_line(text); },
        [](const std::string& text) { return escaped_as(text, "%{:02X}"); },
        [](const std::string& text) { return escaped_as(text, "&#{};"); },
        [](const std::string& text) { return escaped_as(text, "\\x{:02x}"); }};
    for (int trial = 0; trial < 300; ++trial) {
        std::string password = "Q";
        for (int i = 0; i < 4; ++i)
            password += formatted("{}{}", marks[random() % marks.size()], random() % 2 == 0 ? "Q" : "ZZ");
        const std::string echo =
            escapes[random() % escapes.size()](escapes[random() % escapes.size()](password));
        const std::string shown = pool::Secrets("me", password).quoted("no: " + echo + ", sorry");
        ASSERT_EQ(shown.find_first_of("QZ"), std::string::npos) << password << " in " << shown;
        ASSERT_THAT(shown, testing::AllOf(testing::HasSubstr("no: "), testing::HasSubstr(", sorry")));
    }
}

TEST(Secrets, AreHiddenInPartAndInOtherForms) {
    const pool::Secrets secrets("rig", "open sesame", "/v1/KeyInPath?token=abcd");
    EXPECT_EQ(secrets.quoted("bad: OPEN+SES"), R"("bad: ***")");
    EXPECT_EQ(secrets.quoted("Basic cmlnOm9wZW4gc2VzYW1l"), R"("Basic ***")");
    EXPECT_EQ(secrets.quoted("no KeyInPath, nor abcd"), R"("no ***, nor ***")");
    EXPECT_EQ(pool::Secrets("me", "пароль").quoted(R"(bad \u043f\u0430!)"), R"("bad ***!")");
    EXPECT_EQ(pool::Secrets("rig", "x", "/").quoted("Basic cmlnOng="), R"("Basic ***")");
}

TEST(Secrets, LeaveOtherWordsAlone) {
    EXPECT_EQ(pool::Secrets("me", "x").quoted("extranonce 100% \\u12 &#; é\n"),
              R"("extranonce 100% \u12 &#; ???")");
    EXPECT_EQ(pool::Secrets("me", "hunter2").quoted(std::string(1 << 20, 'a')).size(), 205);
}

}  // namespace
}  // namespace adit::test
