#include "algo/bitcoin/reference/chains.hpp"

#include <openssl/evp.h>

#include <stdexcept>

#include "algo/primitives.hpp"

namespace adit::algo::bitcoin {
namespace {

Hash256 first_half(const Hash512& digest) {
    Hash256 half{};
    std::copy_n(digest.begin(), half.size(), half.begin());
    return half;
}

/// What quark and anime share: all that follows their first two stages.
Hash256 quark_branches(Hash512 h) {
    const auto bit_set = [&h] { return (h[0] & 0x08) != 0; };
    h = bit_set() ? groestl512(h) : skein512(h);
    h = jh512(groestl512(h));
    h = bit_set() ? blake512(h) : bmw512(h);
    h = skein512(keccak512(h));
    return first_half(bit_set() ? keccak512(h) : jh512(h));
}

template <class Container>
Container reversed(Container bytes) {
    std::ranges::reverse(bytes);
    return bytes;
}

}  // namespace

Hash256 sha256d(ByteView message) {
    return sha256(sha256(message));
}

Hash256 bmw512_pow(ByteView header) {
    return first_half(bmw512(header));
}

Hash256 quark(ByteView header) {
    return quark_branches(bmw512(blake512(header)));
}

Hash256 anime(ByteView header) {
    return quark_branches(blake512(bmw512(header)));
}

Hash256 lyra2re(ByteView header) {
    return groestl256(skein512_256(lyra2(keccak256(blake256(header)))));
}

Hash256 allium(ByteView header) {
    return groestl256(skein512_256(lyra2(cubehash256(lyra2(keccak256(blake256(header)))))));
}

Hash256 x11(ByteView header) {
    Hash512 h = blake512(header);
    for (const auto next : {bmw512, groestl512, skein512, jh512, keccak512, luffa512, cubehash512, shavite512,
                            simd512, echo512}) {
        h = next(h);
    }
    return first_half(h);
}

Hash256 scrypt(ByteView header) {
    Hash256 hash{};
    if (EVP_PBE_scrypt(reinterpret_cast<const char*>(header.data()), header.size(), header.data(),
                       header.size(),
                       /*N=*/1024, /*r=*/1, /*p=*/1, /*maxmem=*/0, hash.data(), hash.size()) != 1) {
        throw std::runtime_error("OpenSSL could not compute scrypt");
    }
    return hash;
}

Hash256 heavy(ByteView message) {
    Bytes extended(message.begin(), message.end());
    append(extended, hefty1(message));
    const auto word = [](const auto& digest) { return load_le<uint64_t>(&digest[24]); };
    const uint64_t words[] = {word(blake512(extended)), word(groestl512(extended)), word(keccak512(extended)),
                              word(sha256(extended))};
    Hash256 interleaved{};
    for (size_t bit = 0; bit < 256; ++bit)
        interleaved[bit / 8] |= (words[bit % 4] >> (bit / 4) & 1) << (bit % 8);
    return interleaved;
}

/// GOSTcoin reads the standard's big-endian numbers as bytes, which reverses each input and output. Between
/// the two hashes that cancels out.
Hash256 gostd(ByteView header) {
    return streebog256(streebog512(reversed(Bytes(header.begin(), header.end()))));
}

Hash256 gost_twice(ByteView message) {
    return reversed(gostd(message));
}

}  // namespace adit::algo::bitcoin
