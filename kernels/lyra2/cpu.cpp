#include "cpu_engine.hpp"
#include "lyra2/stages.cuh"

namespace adit::kernels::lyra2 {
namespace {

constexpr int cell_words = 12;
using Cell = std::array<uint64_t, cell_words>;
using Row = std::array<Cell, columns>;

void xor_into(Cell& cell, const Lyra2State& v) {
    for (int i = 0; i < cell_words; ++i) cell[i] ^= v[i];
}

/// Absorbs the sum of two cells, and xors the rotated output into the second.
void duplex(Lyra2State& v, const Cell& previous, Cell& partner) {
    for (int i = 0; i < cell_words; ++i) v[i] ^= previous[i] + partner[i];
    lyra2_round(v);
    for (int i = 0; i < cell_words; ++i) partner[(i + 1) % cell_words] ^= v[i];
}

Lyra2State matrix_stage(Lyra2State v) {
    std::array<Row, rows> m{};
    for (int column = columns - 1; column >= 0; --column) {
        xor_into(m[0][column], v);
        lyra2_round(v);
    }
    int row = 1;
    // Row 1 has no partner. The last row stands in for one, with cells that are still zeros.
    for (const int partner : {rows - 1, 0, 1, 0, 3, 2, 1}) {
        for (int column = 0; column < columns; ++column) {
            duplex(v, m[row - 1][column], m[partner][column]);
            xor_into(m[row][columns - 1 - column] = m[row - 1][column], v);
        }
        ++row;
    }

    int previous = rows - 1;
    size_t partner = 0;
    for (const int visited : {0, 3, 6, 1, 4, 7, 2, 5}) {
        partner = v[0] % rows;
        for (int column = 0; column < columns; ++column) {
            duplex(v, m[previous][column], m[partner][column]);
            xor_into(m[visited][column], v);
        }
        previous = visited;
    }
    for (int i = 0; i < cell_words; ++i) v[i] ^= m[partner][0][i];
    return v;
}

template <Chain chain>
class Search {
public:
    explicit Search(const HeaderWords& header) : blake_(header) {}

    uint32_t top_word(uint32_t nonce) const {
        Lyra2State state = matrix_stage(opening_stage(blake_, nonce));
        if (chain == Chain::allium) state = matrix_stage(cubehash_stage(state));
        return closing_stage(state, GroestlTables<1>());
    }

private:
    HeaderBlake256 blake_;
};

[[maybe_unused]] const bool lyra2re_registered =
    register_engine<CpuEngine<Search<Chain::lyra2re>>>("lyra2re");
[[maybe_unused]] const bool allium_registered = register_engine<CpuEngine<Search<Chain::allium>>>("allium");

}  // namespace
}  // namespace adit::kernels::lyra2
