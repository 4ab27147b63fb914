#include "cuckaroo/graph.hpp"

#include <algorithm>
#include <map>

#include "pow/reference/blake2b.hpp"

namespace adit::kernels::cuckaroo {
namespace {

/// End 2 e + s is that of edge e on side s. The ends of one node form a ring.
class CycleSearch {
public:
    explicit CycleSearch(std::span<const Edge> edges)
        : edges_(edges), next_(2 * edges.size()), is_alive_(edges.size(), true) {
        const auto node_of = [&](uint32_t end) { return 2 * edges[end / 2][end % 2] + end % 2; };
        std::vector<uint32_t> table(std::bit_ceil(2 * next_.size() + 1), none);
        for (uint32_t end = 0; end < next_.size(); ++end) {
            size_t slot = uint64_t{node_of(end) * 0x9e3779b1} * table.size() >> 32;
            while (table[slot] != none && node_of(table[slot]) != node_of(end))
                slot = (slot + 1) % table.size();
            next_[end] = end;
            if (table[slot] == none) table[slot] = end;
            std::swap(next_[end], next_[table[slot]]);
        }
        for (uint32_t end = 0; end < next_.size(); ++end) {
            if (next_[end] == end) remove(end / 2);
        }
    }

    /// Takes the cycles through each edge, and then removes that edge.
    std::vector<Cycle> cycles() && {
        for (uint32_t edge = 0; edge < is_alive_.size(); ++edge) {
            if (!is_alive_[edge]) continue;
            walk(2 * edge, 0);
            remove(edge);
        }
        return std::move(cycles_);
    }

private:
    static constexpr uint32_t none = UINT32_MAX;
    static constexpr uint32_t max_steps = 1 << 20;

    /// With the edges that this leaves alone at a node.
    void remove(uint32_t first) {
        doomed_.assign(1, first);
        while (!doomed_.empty()) {
            const uint32_t edge = doomed_.back();
            doomed_.pop_back();
            if (!is_alive_[edge]) continue;
            is_alive_[edge] = false;
            for (const uint32_t end : {2 * edge, 2 * edge + 1}) {
                uint32_t before = end;
                while (next_[before] != end) before = next_[before];
                next_[before] = next_[end];
                if (next_[before] == before) doomed_.push_back(before / 2);
            }
        }
    }

    /// The path has `length` edges, and goes on into an edge by the end `entry`.
    void walk(uint32_t entry, uint32_t length) {
        entries_[length++] = entry;
        const uint32_t exit = entry ^ 1;
        const auto entries = std::span(entries_).first(length);
        for (uint32_t end = next_[exit]; end != exit; end = next_[end]) {
            if (std::ranges::count(entries, end) == 0) continue;
            // The path has been at this node before.
            if (end == entries_[0] && length == proof_edges)
                std::ranges::transform(entries, cycles_.emplace_back().begin(),
                                       [this](uint32_t each) { return edges_[each / 2]; });
            return;
        }
        for (uint32_t end = next_[exit]; end != exit && length < proof_edges && ++steps_ < max_steps;
             end = next_[end])
            walk(end, length);
    }

    std::span<const Edge> edges_;
    std::vector<uint32_t> next_;
    std::vector<bool> is_alive_;
    std::vector<uint32_t> doomed_;
    std::array<uint32_t, proof_edges> entries_{};
    uint32_t steps_ = 0;
    std::vector<Cycle> cycles_;
};

Edge make_edge(const Keys& keys, uint32_t bits, uint32_t number) {
    SipHash hash(keys);
    uint64_t own = 0;
    const uint32_t last = number | (edges_in_block - 1);
    for (uint32_t edge = number / edges_in_block * edges_in_block; edge < last; ++edge) {
        const uint64_t next = hash.next(edge);
        if (edge == number) own = next;
    }
    own ^= hash.next(last);
    return {low(own) % (1U << bits), high(own) % (1U << bits)};
}

}  // namespace

Keys keys_of(std::span<const uint8_t> input, uint32_t nonce) {
    pow::Bytes message(input.begin(), input.end());
    pow::store_be(&*message.insert(message.begin() + 4, 4, 0), nonce);
    pow::Blake2b hash(sizeof(Keys), {});
    hash.update(message);
    const pow::Hash512 digest = hash.finish();
    Keys keys{};
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = pow::load_le<uint64_t>(&digest[8 * i]);
    return keys;
}

std::vector<Cycle> find_cycles(std::span<const Edge> edges) {
    return CycleSearch(edges).cycles();
}

std::vector<std::vector<uint8_t>> solutions_of(const std::vector<Cycle>& cycles, const Keys& keys,
                                               uint32_t bits, const std::vector<uint32_t>& numbers) {
    std::map<Edge, uint32_t> number_of;
    for (const uint32_t number : numbers) number_of[make_edge(keys, bits, number)] = number;
    std::vector<std::vector<uint8_t>> solutions;
    for (const Cycle& cycle : cycles) {
        std::array<uint32_t, proof_edges> proof{};
        std::ranges::transform(cycle, proof.begin(), [&](const Edge& edge) { return number_of[edge]; });
        std::ranges::sort(proof);
        std::vector<uint8_t> bytes(sizeof proof);
        for (size_t i = 0; i < proof.size(); ++i) pow::store_le(&bytes[sizeof(uint32_t) * i], proof[i]);
        // Two edges can join the same nodes.
        if (std::ranges::count(solutions, bytes) == 0) solutions.push_back(std::move(bytes));
    }
    return solutions;
}

}  // namespace adit::kernels::cuckaroo
