// The proof-of-work functions, as chains of the plain primitives.
#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::bitcoin {

Hash256 sha256d(ByteView message);
Hash256 bmw512_pow(ByteView header);
Hash256 quark(ByteView header);
Hash256 anime(ByteView header);
Hash256 lyra2re(ByteView header);
Hash256 allium(ByteView header);
Hash256 x11(ByteView header);
Hash256 scrypt(ByteView header);

/// Of any length: Heavycoin and Mjollnircoin use it for transactions too.
Hash256 heavy(ByteView message);

/// GOSTcoin's hash of a transaction. As a number it is big-endian, so `gostd` reverses it.
Hash256 gost_twice(ByteView message);
Hash256 gostd(ByteView header);

}  // namespace adit::algo::bitcoin
