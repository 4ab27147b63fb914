#include "cpu_engine.hpp"
#include "quark/stages.cuh"

namespace adit::kernels::quark {
namespace {

template <class Opening>
class Search {
public:
    explicit Search(const HeaderWords& header) : header_(header) {}

    uint32_t top_word(uint32_t nonce) const {
        Digest digest = Opening::hash(with_nonce(header_, nonce));
        digest = groestl_stage(digest, decision(digest), GroestlTables<1>());
        digest = keccak_stage(digest, decision(digest));
        return closing_stage(digest, decision(digest));
    }

private:
    HeaderWords header_;
};

[[maybe_unused]] const bool quark_registered = register_engine<CpuEngine<Search<QuarkOpening>>>("quark");
[[maybe_unused]] const bool anime_registered = register_engine<CpuEngine<Search<AnimeOpening>>>("anime");

}  // namespace
}  // namespace adit::kernels::quark
