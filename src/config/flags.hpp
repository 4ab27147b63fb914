#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/subnet.hpp"

namespace adit::config {

/// The flags of the command line that stand for keys. They win over the file.
struct Flags {
    std::vector<std::string> urls;
    std::optional<std::string> algorithm;
    std::optional<std::string> coin;
    std::optional<std::string> user;
    std::optional<std::string> password;
    std::optional<std::string> worker;  ///< The rig's name, which is then joined to each user.
    std::optional<std::string> proxy;
    std::optional<double> difficulty_factor;
    std::optional<std::string> address;
    std::optional<std::string> cookie_file;
    std::optional<uint16_t> vote;
    std::optional<std::string> personalization;
    /// Where `user` or `password` is for the first URL alone: those for the others.
    std::vector<std::string> backup_users;
    std::vector<std::string> backup_passwords;
    /// Of no use as they were typed, but secret all the same: a password that is overridden, or a list of
    /// them.
    std::vector<std::string> other_secrets;
    bool tls = false;
    std::optional<std::string> dialect;
    bool no_extranonce = false;
    std::optional<double> job_timeout_s;
    std::optional<std::string> api_listen;      ///< Empty for nowhere.
    std::optional<std::string> ccminer_listen;  ///< Empty for nowhere.
    std::vector<platform::Subnet> api_allow;
    std::optional<double> stop_temp_c;
    std::optional<double> resume_temp_c;
    std::vector<std::optional<double>> power_limits_w;  ///< For the cards in use, in order.
    std::vector<std::string> devices;                   ///< Which those are, where not all.
};

}  // namespace adit::config
