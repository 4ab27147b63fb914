// A command line for mining, cut into flags. The table has those of T-Rex, lolMiner, GMiner, Rigel, SRBMiner
// and miniZ, and those of adit's own that take more forms in these miners.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace adit::config {

enum class FlagRole {
    unlisted,  ///< adit's own, or nobody's.

    // These take one value.
    algorithm,
    coin,
    pool,
    port,
    user,
    password,
    worker,
    dialect,
    socks_proxy,
    api_port,
    api_host,
    log_file,

    // These take all words up to the next flag.
    tls,
    devices,
    nvidia_only,
    uses_opencl,
    uses_cuda,
    stop_temp,
    resume_temp,
    temp_sensor,
    api_switch,
    renamed,  ///< Its remark is adit's flag.
    ignored,
    ignored_secret,
    refused,
    refused_unless_off,
};

struct FlagGroup {
    FlagRole role;
    /// With spaces between them. Long ones match in any letter case, and with _ for -.
    std::string_view names;
    std::string_view remark;  ///< What to do instead.
};

std::span<const FlagGroup> flag_groups();

inline constexpr std::string_view no_dual_mining = "is for dual mining, and adit mines one coin on a card";

struct LineFlag {
    std::string name;  ///< As it was typed.
    FlagRole role = FlagRole::unlisted;
    std::string_view remark;
    std::vector<std::string> values;
    std::vector<std::string> words;  ///< The arguments that it was cut from.
    int backup = 0;                  ///< The 1 of -o1, -u1 and -p1.

    /// The first, or empty.
    std::string value() const { return values.empty() ? "" : values.front(); }
    /// Of a list with commas, spaces or both, in lower case.
    std::vector<std::string> items() const;
};

using LineFlags = std::vector<LineFlag>;

/// At spaces outside of quotes, and with nothing expanded. A line may go on after a \ or a ^, as in a script.
/// Throws config::Error if a quote is left open.
std::vector<std::string> split_into_arguments(std::string_view line);

/// Throws config::Error if a flag lacks its value.
LineFlags cut_into_flags(std::vector<std::string> arguments);

/// Whether it starts with a dash, which a web page may have made a longer one, and is no negative number.
bool is_flag(std::string_view argument);

/// Whether it is a word for "off", in lower case.
bool means_off(std::string_view word);

}  // namespace adit::config
