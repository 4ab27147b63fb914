#include "hardware/driver.hpp"

namespace adit::hardware {

ChangeResult change_through_any(const Drivers& drivers, const std::string& pci, Setting setting,
                                std::optional<double> value) {
    ChangeResult none{ChangeResult::Status::unreachable};
    for (const std::shared_ptr<Driver>& driver : drivers) {
        ChangeResult result = driver->change(pci, setting, value);
        if (result.status != ChangeResult::Status::unreachable) return result;
        none.failure.append(none.failure.empty() ? "" : "; ").append(result.failure);
    }
    return none;
}

}  // namespace adit::hardware
