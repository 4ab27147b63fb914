#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "cli/config_change.hpp"
#include "cli/remote.hpp"
#include "platform/text.hpp"

namespace adit::cli {
namespace {

/// A private copy of the config. It is kept if it holds work that has not been taken over.
class Draft {
public:
    explicit Draft(const std::string& text)
        : path_(std::filesystem::temp_directory_path() / "adit-XXXXXX.toml"), first_text_(text) {
        const platform::Descriptor file(mkstemps(path_.data(), sizeof ".toml" - 1));
        if (file.get() < 0 || !platform::write_all(file.get(), text))
            throw std::system_error(errno, std::generic_category(), "cannot make a copy to edit at " + path_);
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        if (!path_.empty()) print_status("your edit is kept in " + path_);
    }

    /// Returns the text afterwards.
    std::string edit() {
        // The editor's name may come with flags. The file's goes in a variable, and so stays one word.
        setenv("ADIT_DRAFT", path_.c_str(), 1);
        const int status = std::system(
            R"(${VISUAL:-${EDITOR:-$(command -v editor || command -v nano || echo vi)}} "$ADIT_DRAFT")");
        std::string text = config::read_text(path_);
        if (status == 0) return text;
        if (text == first_text_) discard();
        throw std::runtime_error("the editor failed, so the config is left as it is; see $EDITOR");
    }

    void discard() { unlink(std::exchange(path_, {}).c_str()); }

private:
    std::string path_;
    std::string first_text_;
};

bool wants_another_try() {
    platform::write_all(STDERR_FILENO, "Edit again? [Y/n] ");
    std::string answer;
    if (!std::getline(std::cin, answer)) print_status("");
    answer = platform::lower_case(platform::trimmed(answer));
    return std::cin && (answer.empty() || answer.starts_with('y') || answer.starts_with('e'));
}

}  // namespace

int edit(const Options& options) {
    const ConfigChange change(options);
    Draft draft(change.old_text());
    while (true) {
        const std::string text = draft.edit();
        if (text == change.old_text()) {
            draft.discard();
            print_status(change.path() + ": unchanged");
            return 0;
        }
        try {
            change.check(text);
        } catch (const config::Error& error) {
            print_status(std::string("error: ") + error.what());
            if (wants_another_try()) continue;
            throw config::Error(change.path() + " is left as it was");
        }
        const int status = change.make(text);
        if (status == 0) draft.discard();
        return status;
    }
}

}  // namespace adit::cli
