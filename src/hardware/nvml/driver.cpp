#include "hardware/nvml/driver.hpp"

#include <unistd.h>

#include "hardware/nvml/change.hpp"
#include "hardware/nvml/sensor.hpp"

namespace adit::hardware::nvml {
namespace {

bool is_kernel_module_loaded() {
    return access("/proc/driver/nvidia", F_OK) == 0;
}

class NvmlDriver final : public Driver {
public:
    std::string_view name() const override { return "NVML"; }

    size_t count_cards() override {
        try {
            if (!session_) session_.emplace();
        } catch (const std::runtime_error& error) {
            if (is_kernel_module_loaded()) throw;
            throw DriverAbsent(error.what());
        }
        return session_->card_count();
    }

    void close() override { session_.reset(); }

    Reading describe(size_t index) override { return Device(static_cast<unsigned>(index)).describe(); }

    std::unique_ptr<Sensor> open(const std::string& pci) override { return open_sensor(pci); }

    ChangeResult change(const std::string& pci, Setting setting, std::optional<double> value) override {
        return change_setting(pci, setting, value);
    }

private:
    std::optional<Session> session_;  ///< Kept, since to open the driver can take seconds.
};

}  // namespace

std::shared_ptr<Driver> make_driver() {
    return std::make_shared<NvmlDriver>();
}

}  // namespace adit::hardware::nvml
