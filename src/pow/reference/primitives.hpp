// The plain hash functions, written to be read beside their specifications. They judge every result of
// the tuned code in kernels/, and so share nothing with it.
#pragma once

#include "pow/bytes.hpp"

namespace adit::pow {

Hash256 sha256(ByteView message);

/// The final BLAKE (14 and 16 rounds, no salt); not BLAKE2.
Hash256 blake256(ByteView message);
Hash512 blake512(ByteView message);

/// Blue Midnight Wish, second-round version.
Hash512 bmw512(ByteView message);

/// CubeHash16/32, with 160 initial and 160 final rounds.
Hash256 cubehash256(ByteView message);
Hash512 cubehash512(ByteView message);

Hash512 echo512(ByteView message);

/// The final Groestl; not Groestl-0.
Hash256 groestl256(ByteView message);
Hash512 groestl512(ByteView message);

Hash256 hefty1(ByteView message);

/// The final JH, with 42 rounds.
Hash512 jh512(ByteView message);

/// Keccak with its original padding; not SHA-3.
Hash256 keccak256(ByteView message);
Hash512 keccak512(ByteView message);

/// Its bare permutation, on words of 32 bits.
std::array<uint32_t, 25> keccak_f800(const std::array<uint32_t, 25>& state);

/// Luffa, version 2.
Hash512 luffa512(ByteView message);

/// The 2014 draft of Lyra2 with 8 rows and 8 columns, and the flaw that keeps its parameters out of the hash.
/// The 32 bytes are both password and salt.
Hash256 lyra2(const Hash256& input);

/// SHAvite-3 as sphlib has it, which differs from the designers' packages.
Hash512 shavite512(ByteView message);

/// SIMD, version 1.1.
Hash512 simd512(ByteView message);

/// Skein version 1.3. Both have the 512-bit state.
Hash256 skein512_256(ByteView message);
Hash512 skein512(ByteView message);

/// GOST R 34.11-2012, in the byte order of libgcrypt and Nettle.
Hash256 streebog256(ByteView message);
Hash512 streebog512(ByteView message);

}  // namespace adit::pow
