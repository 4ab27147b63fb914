#include "rig/alerts/message.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <ctime>

#include "platform/text.hpp"
#include "rig/alerts/services.hpp"
#include "rig/incidents/incident.hpp"

namespace adit::rig::alerts {
namespace {

using Item = TroubleBoard::News::Item;

constexpr size_t max_rig_name_bytes = 64;
constexpr std::ptrdiff_t shortest_phone_number = 7;

/// Texts are cut to the first of these at which all lines fit, so that each card is still named.
constexpr size_t text_limits[] = {800, 200, 80, 40};

/// Older news says when it began.
constexpr Duration fresh = std::chrono::minutes(1);

bool is_digit(char letter) {
    return std::isdigit(static_cast<unsigned char>(letter)) != 0;
}

bool is_letter_or_digit(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

bool is_name_letter(char letter) {
    return is_letter_or_digit(letter) || letter == '_';
}

/// Of what follows a slash. A path of several parts is none.
bool is_command(std::string_view text) {
    const auto end = std::ranges::find_if_not(text, is_name_letter);
    return end != text.begin() && (end == text.end() || *end != '/');
}

/// Whether the mark at this place of a word could make a mention, a command, a tag, an emoji or a link of it.
bool is_active_mark(std::string_view word, size_t at) {
    const std::string_view rest = word.substr(at + 1);
    if (rest.empty()) return false;
    const char before = at > 0 ? word[at - 1] : ' ';
    const bool leads = !is_letter_or_digit(before);
    switch (word[at]) {
        case '@': return true;
        case '#':
        case '$': return leads;
        case '+': return leads && std::ranges::count_if(rest, is_digit) >= shortest_phone_number;
        case '/': return !is_name_letter(before) && before != '/' && is_command(rest);
        // Not in a time, before a port, or in a PCI address.
        case ':': return rest.front() == '/' || leads || (!is_digit(before) && !is_digit(rest.front()));
        // Not in a number, or at the end of a sentence.
        case '.':
            if (is_digit(rest.front())) return word.find('.') < at;
            return is_name_letter(rest.front()) || rest.front() == '-' || (rest.front() & 0x80) != 0;
        default: return false;
    }
}

std::string escaped(std::string_view word, size_t at, Service service) {
    const char mark = word[at];
    if (service == Service::slack) {
        if (mark == '&') return "&amp;";
        if (mark == '<') return "&lt;";
        if (mark == '>') return "&gt;";
    }
    if (service == Service::discord && std::string_view("\\*_~`|<").find(mark) != std::string_view::npos) {
        // As in "rig_01", which is no markup.
        const bool joins = mark == '_' && at > 0 && at + 1 < word.size() &&
                           is_letter_or_digit(word[at - 1]) && is_letter_or_digit(word[at + 1]);
        if (!joins) return {'\\', mark};
    }
    return {mark};
}

std::string length_text(Duration length) {
    return platform::duration_text(
        std::max<Duration>(std::chrono::round<std::chrono::seconds>(length), std::chrono::seconds(1)));
}

std::string ending_of(const Trouble& trouble) {
    const std::string length = length_text(*trouble.cleared_at - trouble.began_at);
    if (trouble.is_gone) return "no longer in use, after " + length;
    return "over after " + length + (trouble.cure == Cure::release ? "" : "; it works again");
}

std::string remarks_on(const Item& item, Instant now) {
    const Trouble& trouble = *item.trouble;
    std::vector<std::string> remarks;
    if (trouble.count > 1) remarks.push_back(formatted("{} times", trouble.count));
    if (!item.texts.empty() && now - trouble.began_at >= fresh)
        remarks.push_back(formatted("began {} ago", length_text(now - trouble.began_at)));
    if (trouble.is_open() && trouble.cure == Cure::rig_works)
        remarks.emplace_back("the miner has started again");
    if (trouble.is_open() && trouble.settle >= fresh)
        remarks.push_back(formatted("it keeps coming back, so it is over only after {} without it",
                                    length_text(trouble.settle)));
    return remarks.empty() ? "" : formatted(" ({})", fmt::to_string(fmt::join(remarks, "; ")));
}

/// No line starts with a name, which could then make it a heading or a quotation.
const char* sign_of(const Trouble& trouble) {
    return trouble.is_open() ? "🔴 " : trouble.is_over() && !trouble.is_gone ? "✅ " : "🟠 ";
}

std::string sentence_of(const Item& item, size_t text_limit, Instant now) {
    const Trouble& trouble = *item.trouble;
    // The latest step comes first, since it says how things stand.
    const std::string text =
        item.texts.empty() ? trouble.details.back().text
                           : fmt::to_string(fmt::join(item.texts.rbegin(), item.texts.rend(), ". Before: "));
    return (trouble.matter.subject.empty() ? "" : trouble.matter.subject + ": ") +
           (trouble.is_over() ? ending_of(trouble) + ". Was: " : "") + platform::printable(text, text_limit) +
           remarks_on(item, now);
}

std::string heading_of(const TroubleBoard::News& news) {
    const auto over = static_cast<size_t>(
        std::ranges::count_if(news.items, [](const Item& item) { return item.trouble->is_over(); }));
    const size_t rest = news.items.size() - over;
    const auto problems = [](size_t count) {
        return formatted("{} problem{}", count, count == 1 ? "" : "s");
    };
    if (over == 0) return rest == 0 ? "more trouble" : problems(rest);
    return rest == 0 ? problems(over) + " over" : formatted("{}, and {} over", problems(rest), over);
}

}  // namespace

std::string defused(std::string_view text, Service service) {
    std::string safe;
    for (size_t start = 0, end = 0; start < text.size(); start = end) {
        end = std::min(text.find(' ', start + 1), text.size());
        if (text[start] == ' ') safe += text[start++];
        const std::string_view word = text.substr(start, end - start);
        for (size_t at = 0; at < word.size(); ++at)
            safe += is_active_mark(word, at) ? std::string{'[', word[at], ']'} : escaped(word, at, service);
    }
    return safe;
}

std::string compose(const TroubleBoard::News& news, const std::string& rig_name, Service service,
                    Instant now) {
    const size_t limit = rules_of(service).max_bytes;
    const std::string rig = defused(platform::printable(rig_name, max_rig_name_bytes), service) + ": ";
    const bool is_one_line = news.items.size() == 1 && !news.has_more;
    const std::string more = "\nThere is more: see 'adit incidents'";

    std::string message;
    for (const size_t text_limit : text_limits) {
        message = (news.items.empty() ? "🟠 " : sign_of(*news.items.front().trouble)) + rig;
        if (!is_one_line) message += heading_of(news);
        size_t shown = 0;
        for (const Item& item : news.items) {
            const std::string line = (is_one_line ? "" : std::string("\n") + sign_of(*item.trouble)) +
                                     defused(sentence_of(item, text_limit, now), service);
            if (message.size() + line.size() + more.size() > limit) break;
            message += line;
            ++shown;
        }
        if (shown == news.items.size()) return news.has_more ? message + more : message;
    }
    return message + more;
}

std::string test_message(const std::string& rig_name, Service service) {
    const std::string text = "this is a test of adit's alerts";
    if (service == Service::webhook) return alert_json({std::time(nullptr), "test", "rig", text}, rig_name);
    return "🔔 " + defused(platform::printable(rig_name, max_rig_name_bytes), service) + ": " + text;
}

}  // namespace adit::rig::alerts
