#include "algo/cuckaroo/reference/graph.hpp"

#include <bit>

#include "pow/reference/blake2b.hpp"

namespace adit::algo::cuckaroo {
namespace {

Hash256 blake2b_256(ByteView message) {
    Hash256 digest{};
    Blake2b hash(digest.size(), {});
    hash.update(message);
    std::copy_n(hash.finish().begin(), digest.size(), digest.begin());
    return digest;
}

}  // namespace

Graph Graph::of(uint32_t bits, uint64_t nonce, const Hash256& job_hash) {
    Bytes message(sizeof nonce);
    store_be(message.data(), nonce);
    append(message, job_hash);
    const Hash256 digest = blake2b_256(message);
    Graph graph{bits, {}};
    for (size_t i = 0; i < graph.keys.size(); ++i) graph.keys[i] = load_le<uint64_t>(&digest[8 * i]);
    return graph;
}

/// SipHash-2-4, whose state goes on from edge to edge.
std::array<Edge, Graph::block_size> Graph::block(uint32_t number) const {
    std::array<uint64_t, block_size> hashes{};
    auto [v0, v1, v2, v3] = keys;
    for (uint32_t i = 0; i < block_size; ++i) {
        const uint64_t message = number * block_size + i;
        v3 ^= message;
        for (int round = 0; round < 6; ++round) {
            if (round == 2) {
                v0 ^= message;
                v2 ^= 0xff;
            }
            v0 += v1;
            v1 = std::rotl(v1, 13) ^ v0;
            v0 = std::rotl(v0, 32);
            v2 += v3;
            v3 = std::rotl(v3, 16) ^ v2;
            v0 += v3;
            v3 = std::rotl(v3, 21) ^ v0;
            v2 += v1;
            v1 = std::rotl(v1, 17) ^ v2;
            v2 = std::rotl(v2, 32);
        }
        hashes[i] = v0 ^ v1 ^ v2 ^ v3;
    }
    std::array<Edge, block_size> edges{};
    const uint64_t mask = (uint64_t{1} << bits) - 1;
    for (uint32_t i = 0; i < block_size; ++i) {
        const uint64_t hash = i + 1 < block_size ? hashes[i] ^ hashes.back() : hashes[i];
        edges[i] = {static_cast<uint32_t>(hash & mask), static_cast<uint32_t>(hash >> 32 & mask)};
    }
    return edges;
}

std::optional<std::string> broken_rule(const Graph& graph, const EdgeList& edges) {
    if (edges.size() != proof_size)
        return "length: a proof has 42 edges, and this has " + std::to_string(edges.size());
    if (std::ranges::max(edges) >> graph.bits != 0)
        return "range: each edge's number must be below 2^" + std::to_string(graph.bits);
    if (std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end())
        return "order: the edges must all differ, and be in ascending order";

    std::vector<Edge> ends;
    for (const uint32_t edge : edges)
        ends.push_back(graph.block(edge / Graph::block_size)[edge % Graph::block_size]);
    size_t at = 0;
    for (size_t step = 1;; ++step) {
        const size_t side = (step - 1) % 2;
        std::vector<size_t> others;
        for (size_t other = 0; other < proof_size; ++other) {
            if (other != at && ends[other][side] == ends[at][side]) others.push_back(other);
        }
        if (others.size() != 1) {
            return "cycle: edge " + std::to_string(edges[at]) + " shares its node on side " + "UV"[side] +
                   " with " + std::to_string(others.size()) + " others, and must with one";
        }
        at = others.front();
        if (at == 0 && step == proof_size) return std::nullopt;
        if (at == 0) return "cycle: it closes after " + std::to_string(step) + " edges, and must after 42";
    }
}

Hash256 proof_hash(uint32_t bits, const EdgeList& edges) {
    Bytes packed((edges.size() * bits + 7) / 8);
    for (size_t bit = 0; bit < edges.size() * bits; ++bit)
        packed[bit / 8] |= static_cast<uint8_t>((edges[bit / bits] >> bit % bits & 1) << bit % 8);
    return blake2b_256(packed);
}

}  // namespace adit::algo::cuckaroo
