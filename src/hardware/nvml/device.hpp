// The NVML library and its cards, as owning types.
#pragma once

#include "hardware/driver.hpp"
#include "hardware/nvml/calls.hpp"

namespace adit::hardware::nvml {

class Error : public CardError {
public:
    explicit Error(Status status);
};

/// Whether the driver or the card lacks what was called.
bool is_lacking(Status status);

/// What the failure of a call says of its card.
Reading::Health health_after(Status status);

/// A hold on the driver. NVML counts them, and closes the cards when the last has gone.
class Session {
public:
    /// Loads the library if need be. Throws std::runtime_error.
    Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { shut_down(); }

    unsigned card_count() const;
};

/// One card. The constructors throw std::runtime_error.
class Device {
public:
    explicit Device(unsigned index);
    explicit Device(const std::string& pci);

    Handle handle() const { return handle_; }

    /// What does not change: the names and the ranges. Throws Error.
    Reading describe() const;

private:
    Session session_;
    Handle handle_ = nullptr;
};

}  // namespace adit::hardware::nvml
