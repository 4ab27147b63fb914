#pragma once

#include <functional>
#include <optional>
#include <string>

namespace adit::platform {

/// A file of a state folder, with the number of its format. All state of the miner and the helper is one of
/// these. Its calls block.
///
/// The file of a later adit is never touched, since the rig may be updated again. While it is there, this
/// adit keeps its own text beside it.
class StoredFile {
public:
    /// Where the format's number stands: in a first line, or as the `version` of a JSON object.
    enum class Label { first_line, json_member };

    static constexpr std::string_view side_suffix = ".format1";

    /// With an empty `folder` nothing is stored.
    StoredFile(const std::string& folder, const std::string& name, Label label = Label::first_line);

    bool has_folder() const { return !path_.empty(); }
    const std::string& path() const { return path_; }

    /// Without its first line. Nothing if there is no file. Throws std::runtime_error.
    std::optional<std::string> read() const;

    /// Gives `take` the text, if there is one. A file that cannot be read, or for which `take` throws, is
    /// renamed to NAME.damaged. Returns what to tell the owner, if anything.
    std::string load(const std::function<void(const std::string& text)>& take) const;

    /// Returns the reason for a failure. To store nothing removes the file, which works on a full disk too.
    std::optional<std::string> store(const std::optional<std::string>& text) const;

private:
    bool is_later() const;
    std::string path_in_use() const;

    std::string path_;
    Label label_;
};

}  // namespace adit::platform
