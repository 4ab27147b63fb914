#include "cuckaroo/engine.cuh"

namespace adit::kernels::cuckaroo {
namespace {

[[maybe_unused]] const bool registered[] = {
// The emulated card takes minutes for one graph of this size even without the sanitizers.
#ifndef __SANITIZE_ADDRESS__
    register_engine<CuckarooEngine<Choice29>>("cuckaroo29"),
#endif
    register_engine<CuckarooEngine<Choice19>>("cuckaroo19")};

}  // namespace
}  // namespace adit::kernels::cuckaroo
