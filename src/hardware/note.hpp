#pragma once

#include <array>

#include "hardware/helper_file.hpp"
#include "hardware/setting.hpp"

namespace adit::hardware {

/// What a helper may have changed on one card. It is written before the change, so that another helper can
/// undo what one that died has left.
class Note {
public:
    Note(const std::string& state_dir, const std::string& pci);

    /// The PCI addresses of the cards that have one.
    static std::set<std::string> cards_in(const std::string& state_dir);

    /// Takes over what a dead helper has noted since the rig booted, and returns it. Each note counts once.
    Settings inherit();

    /// Whether `inherit` found the note of a helper that still runs.
    bool belongs_to_another() const;

    /// What the disk does not take stays in `settings` as it was.
    void write(const Settings& settings);

    Settings settings() const;
    std::vector<std::string> problems() const;

private:
    /// The note's part in one file.
    struct Page {
        Settings inherit();
        void write(const Settings& wanted);

        HelperFile file;
        Settings covers;
        Settings settings;
        bool up_to_date = true;  ///< False for a note that is inherited, or that could not be written.
        bool belongs_to_another = false;

        /// A file system that has turned read-only keeps a note that was dealt with.
        std::string last_author;
    };

    std::array<Page, 2> pages_;
};

}  // namespace adit::hardware
