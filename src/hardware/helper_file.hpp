#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "platform/stored_file.hpp"
#include "platform/time.hpp"

namespace adit::hardware {

/// One JSON object in the helper's state folder. It blocks, as a note has to be on the disk before its change
/// is made. Nothing here throws: what goes wrong is kept for `problems`.
class HelperFile {
public:
    /// With no folder nothing is kept, and `write` claims success.
    HelperFile(const std::string& folder, const std::string& name)
        : file_(folder, name, platform::StoredFile::Label::json_member) {}

    /// Returns whether it has met, for the first time, a file whose content it cannot know.
    bool read(const std::function<void(const nlohmann::json&)>& take);

    bool write(const nlohmann::json& content);

    /// Works on a full disk too.
    void remove() { write_failure_ = file_.store(std::nullopt); }

    /// What `read` has lately found, and why the last write failed.
    std::vector<std::string> problems() const;

private:
    platform::StoredFile file_;
    std::string finding_;
    Instant found_at_;
    std::optional<std::string> write_failure_;
};

}  // namespace adit::hardware
