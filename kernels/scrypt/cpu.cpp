#include "cpu_engine.hpp"
#include "scrypt/pbkdf2.cuh"

namespace adit::kernels::scrypt {
namespace {

class Search {
public:
    explicit Search(const HeaderWords& header) : header_(header) {}

    uint32_t top_word(uint32_t nonce) const {
        const Pbkdf2 pbkdf2(header_, nonce);
        Row x = pbkdf2.first_row();
        std::array<Row, rows> scratch;
        for (Row& row : scratch) {
            row = x;
            x = block_mix(x);
        }
        for (uint32_t i = 0; i < rows; ++i) x = block_mix(xored(x, scratch[integerify(x)]));
        return pbkdf2.top_word(x);
    }

private:
    HeaderWords header_;
};

[[maybe_unused]] const bool registered = register_engine<CpuEngine<Search>>("scrypt");

}  // namespace
}  // namespace adit::kernels::scrypt
