#include "pool/secrets.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <charconv>

#include "platform/text.hpp"
#include "pow/bytes.hpp"

namespace adit::pool {
namespace {

/// A shorter one, such as the usual "x", is no secret and would match ordinary words.
constexpr size_t shortest_secret = 4;

/// A server may cut its echo short, so this much of a secret is hidden too.
constexpr size_t telling_part = 6;

constexpr size_t max_quoted_bytes = 200;
constexpr size_t max_searched_bytes = 2000;
constexpr int max_nested_escapes = 3;
constexpr char beyond_ascii = '\x80';

/// Text with its escapes undone. Letter i stands for the bytes of the original from `starts[i]` to `ends[i]`.
struct Unescaped {
    std::string letters;
    std::vector<size_t> starts;
    std::vector<size_t> ends;

    void add(char letter, size_t start, size_t end) {
        letters += letter;
        starts.push_back(start);
        ends.push_back(end);
    }
};

/// The character that `text` starts with, and the length of its escape.
std::pair<unsigned, size_t> first_character(std::string_view text) {
    struct Numbered {
        std::string_view prefix;
        int base;
        size_t digits;  ///< 0 for any number of them, up to a semicolon.
    };
    constexpr Numbered numbered[] = {
        {"\\u", 16, 4}, {"\\x", 16, 2}, {"%", 16, 2}, {"&#x", 16, 0}, {"&#", 10, 0}};
    constexpr std::pair<std::string_view, char> named[] = {{"&quot;", '"'}, {"&apos;", '\''}, {"&amp;", '&'},
                                                           {"&lt;", '<'},   {"&gt;", '>'},    {"\\\\", '\\'},
                                                           {"\\t", '\t'},   {"\\n", '\n'},    {"\\r", '\r'}};
    for (const auto& [prefix, base, length] : numbered) {
        if (!text.starts_with(prefix)) continue;
        const std::string_view rest = text.substr(prefix.size(), 8);
        const std::string_view digits = rest.substr(0, length > 0 ? length : rest.find(';'));
        unsigned code = 0;
        if (!digits.empty() && digits.size() < 8 && digits.size() >= length &&
            std::from_chars(digits.begin(), digits.end(), code, base).ptr == digits.end())
            return {code, std::min(text.size(), prefix.size() + digits.size() + (length > 0 ? 0 : 1))};
    }
    for (const auto& [name, letter] : named) {
        if (text.starts_with(name)) return {letter, name.size()};
    }
    return {static_cast<unsigned char>(text.front()), 1};
}

/// What servers spell in many ways is left out: case, spaces, backslashes, and which characters beyond ASCII.
Unescaped unescaped(std::string_view original) {
    Unescaped text;
    for (size_t i = 0; i < original.size(); ++i) text.add(original[i], i, i + 1);

    for (int pass = 0; pass <= max_nested_escapes; ++pass) {
        Unescaped next;
        for (size_t i = 0; i < text.letters.size();) {
            const auto [code, length] = first_character(std::string_view(text.letters).substr(i));
            next.add(code > 127 ? beyond_ascii : static_cast<char>(code), text.starts[i],
                     text.ends[i + length - 1]);
            i += length;
        }
        text = std::move(next);
    }

    Unescaped plain;
    for (size_t i = 0; i < text.letters.size(); ++i) {
        const char letter = text.letters[i];
        if (letter == beyond_ascii && plain.letters.ends_with(letter)) {
            plain.ends.back() = text.ends[i];
        } else if (std::string_view("\\ +\t\n\r").find(letter) == std::string_view::npos) {
            plain.add(letter, text.starts[i], text.ends[i]);
        }
    }
    plain.letters = platform::lower_case(plain.letters);
    return plain;
}

std::string base64(const std::string& text) {
    std::string digits(4 * (text.size() / 3 + 1) + 1, '\0');
    digits.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(digits.data()),
                                  reinterpret_cast<const unsigned char*>(text.data()),
                                  static_cast<int>(text.size())));
    return digits;
}

}  // namespace

Secrets::Secrets(const std::string& user, const std::string& password, std::string_view path) {
    add(password);
    if (password.size() >= shortest_secret) {
        add(base64(password));
        add(pow::to_hex(pow::Bytes(password.begin(), password.end())));
    }
    if (path.empty()) return;

    add(base64(user + ':' + password));  // HTTP's Basic header
    add(path);
    std::string parts(path);
    std::ranges::replace_if(
        parts, [](char mark) { return mark == '?' || mark == '&' || mark == '='; }, '/');
    for (const std::string& part : platform::split(parts, '/')) add(part);
}

void Secrets::add(std::string_view secret) {
    if (secret.size() < shortest_secret) return;
    if (std::string letters = unescaped(secret).letters; !letters.empty())
        secrets_.push_back(std::move(letters));
}

std::string Secrets::hidden(std::string_view text) const {
    text = text.substr(0, max_searched_bytes);
    const Unescaped plain = unescaped(text);
    std::vector<bool> is_secret(text.size());
    for (const std::string& secret : secrets_) {
        const size_t length = std::min(secret.size(), telling_part);
        for (size_t i = 0; i + length <= plain.letters.size(); ++i) {
            if (secret.find(&plain.letters[i], 0, length) == std::string::npos) continue;
            for (size_t at = plain.starts[i]; at < plain.ends[i + length - 1]; ++at) is_secret[at] = true;
        }
    }

    std::string shown;
    for (size_t at = 0; at < text.size(); ++at) {
        if (!is_secret[at]) {
            shown += text[at];
        } else if (at == 0 || !is_secret[at - 1]) {
            shown += "***";
        }
    }
    return shown;
}

std::string Secrets::quoted(std::string_view words) const {
    std::string shown = hidden(words);
    std::ranges::replace_if(
        shown, [](unsigned char byte) { return byte > 127; }, '?');
    return '"' + platform::printable(shown, max_quoted_bytes) + '"';
}

}  // namespace adit::pool
