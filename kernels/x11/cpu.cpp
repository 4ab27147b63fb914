#include "cpu_engine.hpp"
#include "x11/stages.cuh"

namespace adit::kernels::x11 {
namespace {

class Search {
public:
    explicit Search(const HeaderWords& header) : header_(header) {}

    uint32_t top_word(uint32_t nonce) const {
        const Digest digest = groestl_stage(opening_stage(with_nonce(header_, nonce)), GroestlTables<1>());
        return aes_stage(digest, AesTables<1>());
    }

private:
    HeaderWords header_;
};

[[maybe_unused]] const bool registered = register_engine<CpuEngine<Search>>("x11");

}  // namespace
}  // namespace adit::kernels::x11
