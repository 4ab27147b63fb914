#include "algo/bitcoin/reference/merkle.hpp"

namespace adit::algo::bitcoin {
namespace {

Hash256 parent(const Conventions& conventions, const Hash256& left, const Hash256& right) {
    Bytes pair(left.begin(), left.end());
    append(pair, conventions.merkle_repeats_left ? left : right);
    return conventions.merkle_hash(pair);
}

}  // namespace

std::vector<Hash256> coinbase_branch(const Conventions& conventions, std::vector<Hash256> ids) {
    // `ids` is always a level without its first entry, which depends on the coinbase.
    std::vector<Hash256> branch;
    while (!ids.empty()) {
        branch.push_back(ids.front());
        std::vector<Hash256> above;
        for (size_t i = 1; i < ids.size(); i += 2)
            above.push_back(parent(conventions, ids[i], ids[std::min(i + 1, ids.size() - 1)]));
        ids = std::move(above);
    }
    return branch;
}

Hash256 merkle_root(const Conventions& conventions, ByteView coinbase, std::span<const Hash256> branch) {
    Hash256 root = conventions.merkle_hash(coinbase);
    for (const Hash256& sibling : branch) root = parent(conventions, root, sibling);
    return root;
}

}  // namespace adit::algo::bitcoin
