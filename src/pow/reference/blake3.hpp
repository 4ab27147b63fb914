#pragma once

#include "pow/bytes.hpp"

namespace adit::pow {

/// BLAKE3 without a key: the first 64 bytes of its output.
Hash512 blake3_512(ByteView message);

/// The usual hash, which is the first half of that.
Hash256 blake3(ByteView message);

}  // namespace adit::pow
