#include "cpu_engine.hpp"
#include "gostd/search.cuh"

namespace adit::kernels::gostd {
namespace {

class HostSearch {
public:
    explicit HostSearch(const HeaderWords& header) : search_(header) {}

    uint32_t top_word(uint32_t nonce) const { return search_.top_word(nonce, streebog::HostTables()); }

private:
    Search search_;
};

[[maybe_unused]] const bool registered = register_engine<CpuEngine<HostSearch>>("gostd");

}  // namespace
}  // namespace adit::kernels::gostd
