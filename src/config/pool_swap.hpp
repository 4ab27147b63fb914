#pragma once

#include <string>
#include <vector>

namespace adit::config {

/// A config with the pools of another file in place of its own, and every other byte as it was. A pool's
/// section reaches from its header to its last key, so the comments above and below it stay.
class PoolSwap {
public:
    struct File {
        std::string text;
        std::string path;  ///< For messages.
    };

    /// Throws `Error` if either is no TOML or has an unknown section, or if `pools` has none. What the pools
    /// hold is not checked.
    PoolSwap(const File& config, const File& pools);

    const std::string& text() const { return text_; }

    /// The other sections that the pools' file has.
    const std::vector<std::string>& unused_sections() const { return unused_sections_; }

    /// An error about `text`, with its place changed to the file and the line that it came from.
    std::string at_its_source(const std::string& error) const;

private:
    std::string text_;
    std::vector<std::string> places_;  ///< Of each line, such as "pools.toml:3".
    std::vector<std::string> unused_sections_;
};

}  // namespace adit::config
