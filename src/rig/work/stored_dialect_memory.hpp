#pragma once

#include "platform/state_file.hpp"
#include "pool/dialect_chooser.hpp"

namespace adit::rig {

/// A `pool::DialectMemory` that survives a restart.
class StoredDialectMemory {
public:
    explicit StoredDialectMemory(const platform::StateFolder& state);

    pool::DialectMemory& memory() { return memory_; }

private:
    pool::DialectMemory memory_;
    platform::StateFile file_;
};

}  // namespace adit::rig
