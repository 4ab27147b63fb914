#include "equihash/engine.cuh"

namespace adit::kernels::equihash {
namespace {

[[maybe_unused]] const bool registered[] = {
// The emulated card takes minutes for one nonce of these even without the sanitizers.
#ifndef __SANITIZE_ADDRESS__
    register_engine<EquihashEngine<Choice144_5>>("equihash_144_5"),
    register_engine<EquihashEngine<Choice192_7>>("equihash_192_7"),
    register_engine<EquihashEngine<Choice200_9>>("equihash_200_9"),
#endif
    register_engine<EquihashEngine<Choice96_5>>("equihash_96_5")};

}  // namespace
}  // namespace adit::kernels::equihash
