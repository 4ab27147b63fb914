#include "engine.hpp"

#include <map>

namespace adit::kernels {
namespace {

auto& factories() {
    static std::map<std::pair<std::string_view, std::string_view>, EngineFactory> all;
    return all;
}

}  // namespace

bool add_engine_factory(std::string_view kernel, std::string_view backend, EngineFactory factory) noexcept {
    return factories().emplace(std::pair(kernel, backend), factory).second;
}

bool has_engine(std::string_view kernel, std::string_view backend) {
    return factories().contains({kernel, backend});
}

std::unique_ptr<Engine> make_engine(std::string_view kernel, std::string_view backend,
                                    const EngineOptions& options) {
    if (!has_engine(kernel, backend))
        throw DeviceError("this build has no kernel for " + std::string(kernel) + " on this backend", true);
    return factories().at({kernel, backend})(options);
}

}  // namespace adit::kernels
