#include <map>

#include "algo/cuckaroo/reference/graph.hpp"

namespace adit::algo::cuckaroo {
namespace {

struct NumberedEdge {
    uint32_t number;
    Edge nodes;
};

/// What is left when edges that are alone at a node are removed, again and again.
std::vector<NumberedEdge> without_leaves(const Graph& graph) {
    std::vector<NumberedEdge> edges(size_t{1} << graph.bits);
    for (uint32_t number = 0; number < edges.size();) {
        for (const Edge& nodes : graph.block(number / Graph::block_size)) {
            edges[number] = {number, nodes};
            ++number;
        }
    }
    std::vector<uint8_t> degrees(edges.size());
    for (size_t before = 0; before != edges.size();) {
        before = edges.size();
        for (size_t side = 0; side < 2; ++side) {
            for (const NumberedEdge& edge : edges) degrees[edge.nodes[side]] = 0;
            for (const NumberedEdge& edge : edges) ++degrees[edge.nodes[side]];
            size_t kept = 0;
            for (const NumberedEdge& edge : edges) {
                edges[kept] = edge;
                kept += degrees[edge.nodes[side]] != 1 ? 1 : 0;
            }
            edges.resize(kept);
        }
    }
    return edges;
}

/// Tries every path of 42 edges that begins with its lowest, and leaves that by side U.
class PathSearch {
public:
    explicit PathSearch(const Graph& graph) : graph_(graph) {
        const std::vector<NumberedEdge> edges = without_leaves(graph);
        for (const NumberedEdge& edge : edges) {
            for (size_t side = 0; side < 2; ++side) at_node_[side][edge.nodes[side]].push_back(edge);
        }
        for (const NumberedEdge& edge : edges) extend(edge, edge);
    }

    std::vector<EdgeList> proofs;

private:
    void extend(const NumberedEdge& first, const NumberedEdge& last) {
        const size_t side = path_.size() % 2;
        path_.push_back(last.number);
        if (path_.size() < proof_size) {
            for (const NumberedEdge& next : at_node_[side][last.nodes[side]]) {
                if (next.number > first.number && std::ranges::count(path_, next.number) == 0)
                    extend(first, next);
            }
        } else if (last.nodes[side] == first.nodes[side]) {
            EdgeList sorted = path_;
            std::ranges::sort(sorted);
            if (!broken_rule(graph_, sorted)) proofs.push_back(sorted);
        }
        path_.pop_back();
    }

    const Graph& graph_;
    std::array<std::map<uint32_t, std::vector<NumberedEdge>>, 2> at_node_;
    EdgeList path_;
};

}  // namespace

std::vector<EdgeList> all_proofs(const Graph& graph) {
    return PathSearch(graph).proofs;
}

}  // namespace adit::algo::cuckaroo
