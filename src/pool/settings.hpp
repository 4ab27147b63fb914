#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algo/algorithm.hpp"
#include "platform/endpoint.hpp"
#include "platform/time.hpp"

namespace adit::pool {

/// What only solo mining needs.
struct NodeSettings {
    std::string path = "/";
    std::string address;      ///< Where the reward goes. Empty leaves that to the node.
    std::string cookie_file;  ///< In place of the user and the password.

    bool operator==(const NodeSettings&) const = default;
};

inline constexpr uint16_t max_vote = 1024;

/// Eight printable ASCII characters.
bool is_personalization(std::string_view text);

struct Settings {
    std::string name;
    platform::Endpoint endpoint;
    platform::Route route;
    std::string user;
    std::string password = "x";
    const algo::Algorithm* algorithm = nullptr;
    std::string coin;              ///< Its tag in capitals, for prices. It may be empty.
    double difficulty_factor = 1;  ///< The pool's difficulty is divided by this.
    bool extranonce_subscribe = true;
    std::vector<std::string> redirect_hosts;  ///< Where the pool may send the miner, besides its own host.
    std::optional<uint16_t> vote;
    std::string personalization;  ///< For jobs that bring none. Empty is "auto".
    std::string dialect;          ///< Empty is "auto".
    std::optional<NodeSettings> node;

    /// Without a node's path, which may hold a key.
    std::string url() const;
    std::string label() const { return (node ? "node " : "pool ") + name; }
    /// Of the keys that only some algorithms have a use for: vote, personalization and dialect.
    bool reads_key(std::string_view key) const;
    bool operator==(const Settings&) const = default;
};

/// When a pool has failed, and when it is tried again.
struct Timeouts {
    Duration login = std::chrono::seconds(20);  ///< To connect, log in and get a first job.
    Duration reply = std::chrono::seconds(30);
    Duration job = std::chrono::seconds(900);
    Duration failback = std::chrono::seconds(60);
    size_t max_rejects = 10;  ///< In a row.

    bool operator==(const Timeouts&) const = default;
};

}  // namespace adit::pool
