#pragma once

#include "platform/state_file.hpp"
#include "pool/dialect_chooser.hpp"

namespace adit::rig {

/// A `pool::DialectMemory` that survives a restart.
class StoredDialectMemory {
public:
    explicit StoredDialectMemory(const platform::StateFolder& state);

    pool::DialectMemory& memory() { return memory_; }

    /// For a miner with no state folder, which would else guess anew at each start. It lasts until a reboot.
    void store_beside(const std::string& socket);

private:
    void open(const platform::StateFolder& folder, const std::string& name);

    platform::StateFolder socket_folder_;
    pool::DialectMemory memory_;
    std::optional<platform::StateFile> file_;
};

}  // namespace adit::rig
