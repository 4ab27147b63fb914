#include "cpu_engine.hpp"
#include "heavy/stages.cuh"

namespace adit::kernels::heavy {
namespace {

template <size_t bytes>
class Search {
public:
    explicit Search(const Header<bytes>& header) : header_(header), midstate_(header) {}

    uint32_t top_word(uint32_t nonce) const {
        return closing_stage<bytes>(header_, midstate_.open(nonce), GroestlTables<1>(),
                                    [](uint32_t) { return true; });
    }

private:
    Header<bytes> header_;
    Midstate<bytes> midstate_;
};

template <size_t bytes>
using HeavyEngine = CpuEngine<Search<bytes>, Header<bytes>>;

[[maybe_unused]] const bool heavy_registered = register_engine<HeavyEngine<heavy_bytes>>("heavy");
[[maybe_unused]] const bool mjollnir_registered = register_engine<HeavyEngine<mjollnir_bytes>>("mjollnir");

}  // namespace
}  // namespace adit::kernels::heavy
