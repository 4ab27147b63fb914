#include "platform/stored_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>

#include "platform/files.hpp"
#include "platform/format.hpp"
#include "platform/json.hpp"

namespace adit::platform {
namespace {

constexpr int own_format = 1;
constexpr std::string_view format_words = "# adit state, format ";
constexpr size_t max_state_bytes = size_t{4} << 20;

bool is_there(const std::string& path) {
    return access(path.c_str(), F_OK) == 0;
}

/// 0 for a text that names none.
int format_of(std::string_view text) {
    int format = 0;
    if (text.starts_with(format_words)) {
        std::from_chars(text.begin() + format_words.size(), text.end(), format);
    } else if (const auto json = nlohmann::json::parse(text, nullptr, false); json.contains("version")) {
        if (json["version"].is_number_unsigned()) format = json["version"];
    }
    return format;
}

}  // namespace

StoredFile::StoredFile(const std::string& folder, const std::string& name, Label label)
    : path_(folder.empty() ? "" : std::filesystem::path(folder) / name), label_(label) {}

bool StoredFile::is_later() const {
    try {
        return is_there(path_) && format_of(read_file(path_, max_state_bytes)) > own_format;
    } catch (const std::system_error&) {
        return false;
    }
}

/// The side file goes on serving if the owner deletes the later one.
std::string StoredFile::path_in_use() const {
    const std::string side = path_ + std::string(side_suffix);
    return is_later() || (!is_there(path_) && is_there(side)) ? side : path_;
}

std::optional<std::string> StoredFile::read() const {
    const std::string path = has_folder() ? path_in_use() : "";
    struct stat file {};
    if (lstat(path.c_str(), &file) != 0) {
        if (errno == EACCES)
            throw std::system_error(errno, std::generic_category(), path + ": cannot read it");
        return std::nullopt;
    }
    // Root may be given the folder of another user, who must not have a say in what the helper runs.
    if (label_ == Label::json_member && file.st_uid != geteuid()) return std::nullopt;

    const std::string text = read_file(path, max_state_bytes);
    const bool has_first_line = text.starts_with(formatted("{}{}\n", format_words, own_format));
    if (label_ == Label::first_line ? !has_first_line : format_of(text) != own_format)
        throw std::runtime_error(path + " is damaged");
    return has_first_line ? text.substr(text.find('\n') + 1) : text;
}

std::string StoredFile::load(const std::function<void(const std::string&)>& take) const {
    std::string fault;
    try {
        if (const auto text = read()) take(*text);
        if (!is_later()) return "";
        return formatted("{} is from a later adit, and is left as it is; this one uses {}{}", path_,
                         std::filesystem::path(path_).filename().string(), side_suffix);
    } catch (const std::system_error& error) {
        fault = error.what();
    } catch (const std::exception&) {
        fault = path_in_use() + " is damaged";
    }

    const std::filesystem::path path = path_in_use();
    std::error_code error;
    std::filesystem::rename(path, path.string() + ".damaged", error);
    return fault + (error ? "; it cannot be renamed: " + error.message()
                          : formatted("; it is renamed to {}.damaged", path.filename().string()));
}

std::optional<std::string> StoredFile::store(const std::optional<std::string>& text) const {
    if (!has_folder()) return std::nullopt;
    const std::filesystem::path path = path_in_use();
    std::error_code error;
    if (!text) {
        std::filesystem::remove(path, error);
        if (!error || !is_there(path)) return std::nullopt;
        return formatted("{}: cannot remove it: {}", path.string(), error.message());
    }

    std::filesystem::create_directories(path.parent_path(), error);  // writing has the better message
    try {
        if (label_ == Label::first_line) {
            replace_file(path, formatted("{}{}\n{}", format_words, own_format, *text));
        } else {
            nlohmann::json json = nlohmann::json::parse(*text);
            json["version"] = own_format;
            replace_file(path, json_line(json) + '\n');
        }
        return std::nullopt;
    } catch (const std::system_error& failure) {
        return failure.what();
    }
}

}  // namespace adit::platform
