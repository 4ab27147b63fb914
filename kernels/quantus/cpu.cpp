#include "cpu_engine.hpp"
#include "quantus/search.hpp"

namespace adit::kernels::quantus {
namespace {

[[maybe_unused]] const bool cpu_registered = register_engine<CpuEngine<Search, Input>>("quantus");

}  // namespace
}  // namespace adit::kernels::quantus
