#include <cstring>

#include "algo/bitcoin/reference/header.hpp"
#include "algo/bitcoin/reference/merkle.hpp"
#include "pow/reference/primitives.hpp"
#include "primitives/blake512.cuh"
#include "primitives/bmw512.cuh"
#include "primitives/groestl512.cuh"
#include "primitives/jh512.cuh"
#include "primitives/keccak512.cuh"
#include "primitives/skein512.cuh"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

template <class Digest>
using Functions = std::map<std::string, Digest (*)(pow::ByteView)>;

/// In hex.
std::string primitive(const std::string& name, pow::ByteView message) {
    static const Functions<pow::Hash256> short_hashes = {
        {"blake256", pow::blake256},         {"cubehash256", pow::cubehash256},
        {"groestl256", pow::groestl256},     {"hefty1", pow::hefty1},
        {"keccak256", pow::keccak256},       {"sha256", pow::sha256},
        {"skein512_256", pow::skein512_256}, {"streebog256", pow::streebog256}};
    static const Functions<pow::Hash512> long_hashes = {
        {"blake512", pow::blake512},   {"bmw512", pow::bmw512},         {"cubehash512", pow::cubehash512},
        {"echo512", pow::echo512},     {"groestl512", pow::groestl512}, {"jh512", pow::jh512},
        {"keccak512", pow::keccak512}, {"luffa512", pow::luffa512},     {"shavite512", pow::shavite512},
        {"simd512", pow::simd512},     {"skein512", pow::skein512},     {"streebog512", pow::streebog512}};
    const auto reversed = [](pow::ByteView forwards) {
        return pow::Bytes(forwards.rbegin(), forwards.rend());
    };
    if (name == "reverse") return pow::to_hex(reversed(message));
    if (name == "gost256") return pow::to_hex(reversed(pow::streebog256(reversed(message))));
    if (name == "gost512") return pow::to_hex(reversed(pow::streebog512(reversed(message))));
    if (name == "lyra2") return pow::to_hex(pow::lyra2(hash256(pow::to_hex(message))));
    return short_hashes.contains(name) ? pow::to_hex(short_hashes.at(name)(message))
                                       : pow::to_hex(long_hashes.at(name)(message));
}

TEST(Primitives, HashTheEmptyMessage) {
    const std::map<std::string, std::string> first_32_bytes = {
        {"blake512", "a8cfbbd73726062df0c6864dda65defe58ef0cc52a5625090fa17601e1eecd1b"},
        {"bmw512", "6a725655c42bc8a2a20549dd5a233a6a2beb01616975851fd122504e604b46af"},
        {"groestl512", "6d3ad29d279110eef3adbd66de2a0345a77baede1557f5d099fce0c03d6dc2ba"},
        {"jh512", "90ecf2f76f9d2c8017d979ad5ab96b87d58fc8fc4b83060f3f900774faa2c8fa"},
        {"keccak512", "0eab42de4c3ceb9235fc91acffe746b29c29a8c366b7c60e4e67c466f36a4304"},
        {"skein512", "bc5b4c50925519c290cc634277ae3d6257212395cba733bbad37a4af0fa06af4"},
        {"sha256", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
        {"blake256", "716f6e863f744b9ac22c97ec7b76ea5f5908bc5b2f67c61510bfc4751384ea7a"},
        {"cubehash256", "44c6de3ac6c73c391bf0906cb7482600ec06b216c7c54a2a8688a6a42676577d"},
        {"cubehash512", "4a1d00bbcfcb5a9562fb981e7f7db3350fe2658639d948b9d57452c22328bb32"},
        {"echo512", "158f58cc79d300a9aa292515049275d051a28ab931726d0ec44bdd9faef4a702"},
        {"groestl256", "1a52d11d550039be16107f9c58db9ebcc417f16f736adb2502567119f0083467"},
        {"hefty1", "84ef4d75b9573df73d3663e1626dcb43c36b39413a9d5887cb640ac1cf4086a9"},
        {"keccak256", "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"},
        {"luffa512", "6e7de4501189b3ca58f3ac114916654bbcd4922024b4cc1cd764acfe8ab4b780"},
        {"shavite512", "a485c1b2578459d1efc5dddd840bb0b4a650ac82fe68f58c4442ccda747da006"},
        {"simd512", "51a5af7e243cd9a5989f7792c880c4c3168c3d60c4518725fe5757d1f7a69c63"},
        {"skein512_256", "39ccc4554a8b31853b9de7a1fe638a24cce6b35a55f2431009e18780335d2621"},
        {"streebog256", "3f539a213e97c802cc229d474c6aa32a825a360b2a933a949fd925208d9ce1bb"},
        {"streebog512", "8e945da209aa869f0455928529bcae4679e9873ab707b55315f56ceb98bef0a7"},
    };
    for (const auto& [name, expected] : first_32_bytes)
        EXPECT_EQ(primitive(name, {}).substr(0, 64), expected) << name;
}

TEST(Primitives, ReproduceTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("primitives", "hash")) {
        EXPECT_EQ(primitive(record.at("function"), bytes(record.at("input"))),
                  record.at("hash").get<std::string>())
            << record;
    }
}

TEST(Primitives, TunedOnesAgreeWithTheReference) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 50; ++trial) {
        const pow::Bytes message = random_bytes(random, 64);
        kernels::Digest words{};
        std::memcpy(words.data(), message.data(), message.size());
        const auto expect = [&](const char* name, const kernels::Digest& digest) {
            EXPECT_EQ(pow::to_hex({reinterpret_cast<const uint8_t*>(digest.data()), 64}),
                      primitive(name, message))
                << name;
        };
        expect("blake512", kernels::blake512(words));
        expect("bmw512", kernels::bmw512(words));
        expect("groestl512", kernels::groestl512(words, kernels::GroestlTables<1>()));
        expect("groestl512", kernels::groestl512(words, kernels::GroestlTables<2>()));
        expect("groestl512", kernels::groestl512(words, kernels::GroestlTables<4>()));
        expect("jh512", kernels::jh512(words));
        expect("keccak512", kernels::keccak512(words));
        expect("skein512", kernels::skein512(words));
    }
}

TEST(Algorithms, HashTheirKnownBlocks) {
    const std::map<std::string_view, std::string> expected = {
        {"quark", "cd6cb15bfc1464482b4e981a3341638661d69843a618439a6ea3937b250c0000"},
        {"anime", "4078338adaa0c050a297b2511a3ae01494d6ba3882823a407b4b27cc9a090000"},
        {"bmw512", "6a216c4e790b2bddf94c62959b9b93466d89a3952e13024c8c21397d8e0d0000"},
        {"sha256d", "6fe28c0ab6f1b372c1a6a246ae63f74f931e8365e15a089c68d6190000000000"},
        {"heavy", "0dcbfbe7815d9d588dff0e6d1a7a2138d46ca10511af30bd9ecd7da8fe100000"},
        {"mjollnir", "2c30f45737ccfda0741275bb5e74ec4d204661d482442f0fbc112afc440a0000"},
        {"lyra2re", "41c321d94463b995dbf87311615e37952503a457039858414aa264e62c060000"},
        {"allium", "40431dd5c9ffa6c85d3c5c820561507826862807e48266f805a8020000000000"},
        {"gostd", "1fbaa66f5bec9a696db51890509d3262c8e234e0d239f3588572f90dd00d0000"},
        {"x11", "b67a40f3cd5804437a108f105533739c37e6229bc1adcab385140b59fd0f0000"},
        {"scrypt", "ac4751316464f66f15cbb4448e83903a3b464042ff36c598f5b1b80200000000"},
    };
    for (const auto& [name, hash] : expected) {
        const auto& algorithm = header_algorithm(name);
        EXPECT_EQ(pow::to_hex(algorithm.hash(algorithm.known_header)), hash);
    }
}

TEST(Algorithms, AreFoundByAliasInAnyCase) {
    EXPECT_EQ(algo::find("QUARK").name, "quark");
    EXPECT_EQ(algo::find("Sha256").name, "sha256d");
    EXPECT_EQ(algo::find("Lyra2").name, "lyra2re");
    EXPECT_EQ(algo::find("GOSTcoin").kernel, "gostd");
    EXPECT_THROW(algo::find(""), std::invalid_argument);
    EXPECT_THROW(algo::find("bmw"), std::invalid_argument);  // that is BMW-256
}

class Vectors : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }
    const algo::bitcoin::HeaderAlgorithm& algorithm_ = header_algorithm(GetParam());
};

TEST_P(Vectors, HashesAndTheirStages) {
    for (const Json& record : records(GetParam(), "hash")) {
        pow::Bytes message = bytes(record.at("input"));
        EXPECT_EQ(algorithm_.hash(message), hash256(record.at("hash"))) << record;
        if (algorithm_.hash == algo::bitcoin::scrypt) continue;  // OpenSSL shows no stages
        for (const Json& stage : record.value("stages", Json::array())) {
            const auto function = stage.at("function").get<std::string>();
            const pow::Bytes digest = bytes(stage.at("hash"));
            if (function == "interleave") break;
            EXPECT_EQ(primitive(function, message), pow::to_hex(digest));
            // All of heavy's later stages read the header and its HEFTY1.
            if (function == "hefty1") pow::append(message, digest);
            if (algorithm_.hash != algo::bitcoin::heavy) message = digest;
        }
    }
}

TEST_P(Vectors, RealBlocksMeetTheirTargets) {
    for (const Json& record : records(GetParam(), "real")) {
        const pow::Bytes header = bytes(record.at("input"));
        const auto target =
            pow::Target::from_compact(pow::load_le<uint32_t>(&header[algo::bitcoin::bits_offset]));
        EXPECT_EQ(algorithm_.hash(header), hash256(record.at("hash"))) << record;
        EXPECT_EQ(target.bytes(), hash256(record.at("target"))) << record;
        EXPECT_TRUE(target.is_met_by(algorithm_.hash(header)));
    }
}

TEST_P(Vectors, ScansListHitsAndNearMisses) {
    for (const Json& record : records(GetParam(), "scan")) {
        const pow::Target target(hash256(record.at("target")));
        const auto hash_at = [&](const Json& nonce) {
            return algorithm_.hash(
                algo::bitcoin::with_nonce(bytes(record.at("input")), nonce.get<uint32_t>()));
        };
        for (size_t i = 0; i < record.at("nonces").size(); ++i) {
            EXPECT_EQ(hash_at(record.at("nonces")[i]), hash256(record.at("hashes")[i]));
            EXPECT_TRUE(target.is_met_by(hash_at(record.at("nonces")[i])));
        }
        EXPECT_EQ(hash_at(record.at("equal_nonce")), target.bytes());
        for (const Json& nonce : record.at("near_misses")) EXPECT_FALSE(target.is_met_by(hash_at(nonce)));
    }
}

INSTANTIATE_TEST_SUITE_P(All, Vectors, testing::ValuesIn(header_algorithms()));

TEST(Merkle, ReproducesTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const std::string file : {"quark", "anime", "bmw512", "sha256d", "heavy", "mjollnir", "gostd"}) {
        const algo::bitcoin::Conventions& conventions =
            header_algorithm(file == "gostd" ? "gostcoin" : file).conventions;
        for (const Json& record : records(file, "merkle")) {
            std::vector<pow::Hash256> branch;
            for (const Json& sibling : record.at("branch")) branch.push_back(hash256(sibling));
            EXPECT_EQ(conventions.merkle_hash(bytes(record.at("input"))), hash256(record.at("txid")));
            EXPECT_EQ(algo::bitcoin::merkle_root(conventions, bytes(record.at("input")), branch),
                      hash256(record.at("root")))
                << file;
        }
    }
}

TEST(Merkle, FollowsEachCoinsRule) {
    const pow::Bytes coinbase = {1, 2, 3};
    const pow::Hash256 sibling = algo::bitcoin::sha256d(coinbase);
    const auto root = [&](const char* name) {
        return algo::bitcoin::merkle_root(header_algorithm(name).conventions, coinbase, {&sibling, 1});
    };
    const auto pair = [](const pow::Hash256& left, const pow::Hash256& right) {
        return bytes(pow::to_hex(left) + pow::to_hex(right));
    };
    for (const char* name : {"heavy", "mjollnir"})
        EXPECT_EQ(root(name), algo::bitcoin::heavy(pair(algo::bitcoin::heavy(coinbase), sibling)));
    for (const char* name : {"hefty1", "gostd"})
        EXPECT_EQ(root(name), algo::bitcoin::sha256d(pair(sibling, sibling)));
    EXPECT_EQ(root("gostcoin"), algo::bitcoin::gost_twice(pair(algo::bitcoin::gost_twice(coinbase),
                                                               algo::bitcoin::gost_twice(coinbase))));
}

std::string big_endian(const pow::Target& target) {
    return pow::to_hex(pow::Bytes(target.bytes().rbegin(), target.bytes().rend()));
}

TEST(Target, FollowsTheDifficulty) {
    EXPECT_EQ(pow::Target::from_difficulty(1), pow::Target::from_compact(0x1d00ffff));
    EXPECT_EQ(big_endian(pow::Target::from_difficulty(1)), "00000000ffff" + std::string(52, '0'));
    EXPECT_EQ(big_endian(pow::Target::from_difficulty(8192)), "000000000007fff8" + std::string(48, '0'));
    EXPECT_EQ(big_endian(pow::Target::from_difficulty(7)).substr(0, 22), "0000000024922492492492");
    EXPECT_EQ(algo::find("bmw512").share_target(256), pow::Target::from_difficulty(1));
}

TEST(Target, SaturatesAtBothEnds) {
    EXPECT_EQ(big_endian(pow::Target::from_difficulty(1e-10)), std::string(64, 'f'));
    EXPECT_EQ(big_endian(pow::Target::from_difficulty(5e-324)), std::string(64, 'f'));
    EXPECT_EQ(big_endian(pow::Target::from_difficulty(1e300)), std::string(64, '0'));
}

TEST(Target, IsHarderAtAHigherDifficulty) {
    std::mt19937 random(6);
    for (int trial = 0; trial < 1000; ++trial) {
        const double difficulty = std::pow(10, std::uniform_real_distribution(-9.0, 15.0)(random));
        const auto target = pow::Target::from_difficulty(difficulty);
        EXPECT_LT(pow::Target::from_difficulty(difficulty * 1.000001), target);
        EXPECT_NEAR(target.expected_hashes() / difficulty / (0x1p48 / 0xffff), 1, 1e-9);
    }
}

TEST(Hex, RefusesAllButPairsOfDigits) {
    EXPECT_EQ(pow::from_hex("00fFa9"), (pow::Bytes{0x00, 0xff, 0xa9}));
    for (const char* bad : {"0", "0g", "g0", "-1", "+1", " 1", "0x"}) EXPECT_FALSE(pow::from_hex(bad)) << bad;
}

}  // namespace
}  // namespace adit::test
