// Workers that compute on the host, in place of cards: for tests, and for a first try without a card.
#include "backend/backend.hpp"

namespace adit::backend {
namespace {

class CpuBackend final : public Backend {
public:
    std::string_view name() const override { return cpu; }

    std::vector<DeviceInfo> list() const override {
        constexpr size_t max_workers = 64;
        std::vector<DeviceInfo> workers(max_workers, {.name = "CPU backend", .only_if_named = true});
        workers.front().only_if_named = false;
        return workers;
    }
};

}  // namespace

const Backend& cpu_backend() {
    static const CpuBackend backend;
    return backend;
}

}  // namespace adit::backend
