#pragma once

#include <vector>

#include "platform/background.hpp"
#include "platform/stored_file.hpp"

namespace adit::platform {

/// Where the miner keeps what must survive a restart, and who hears of trouble with that.
struct StateFolder {
    Loop& loop;
    std::string path;  ///< Empty stores nothing.

    /// A file is damaged, or from a later adit.
    std::function<void(const std::string& text)> on_finding = [](auto&&...) {};
    /// After each write, with the reason if it failed.
    std::function<void(const std::string& file, const std::optional<std::string>& failure)> on_written =
        [](auto&&...) {};
};

/// A `StoredFile` that is written on another thread, so that a slow disk does not hold up the loop. What a
/// full disk refuses is tried again until it is stored.
class StateFile {
public:
    /// Gives the reason if the first try fails.
    using Saved = std::function<void(const std::optional<std::string>& failure)>;

    StateFile(const StateFolder& folder, const std::string& name);
    StateFile(const StateFile&) = delete;
    StateFile& operator=(const StateFile&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): `store` throws only for a file labelled in JSON
    ~StateFile() { flush(); }

    /// As `StoredFile::load`, and blocks. Returns what the folder's owner was told, if anything.
    std::string load(const std::function<void(const std::string& text)>& take) const;

    /// To save nothing removes the file.
    void save(std::optional<std::string> text, Saved on_saved = {});

    /// For the end of a run: blocks for one more try at what is not known to be on the disk.
    void flush();

private:
    struct Disk;

    void write();
    void written(uint64_t number, const std::vector<Saved>& waiting,
                 const std::optional<std::string>& failure);

    const StateFolder& folder_;
    std::shared_ptr<Disk> disk_;
    std::optional<std::string> text_;
    uint64_t saves_ = 0;  ///< The number of `text_`.
    std::vector<Saved> waiting_;
    std::optional<BackgroundWork> writing_;
    Timer retry_timer_;
};

}  // namespace adit::platform
