// The one interface between the miner and an algorithm's tuned code. It names no CUDA type.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "dataset.hpp"

namespace adit::kernels {

enum class Backend { cpu, cuda };

struct Batch {
    std::span<const uint8_t> header;  ///< Its nonce is ignored.
    uint32_t first_nonce = 0;
    uint32_t count = 0;   ///< From 1 to `Scanner::max_batch()`. The range never wraps.
    uint32_t filter = 0;  ///< A nonce is a candidate when the top 32 bits of its hash are at most this.
    /// When false, the scanner may skip nonces that would cost more to finish than others do to start.
    bool exhaustive = true;
};

struct BatchResult {
    static constexpr uint32_t max_candidates = 255;

    uint32_t hashes = 0;               ///< Nonces hashed far enough to be judged.
    std::vector<uint32_t> candidates;  ///< In no order.
    bool overflowed = false;           ///< There were more candidates than are listed.
};

/// Searches batches, which finish in the order of their launch.
class Scanner {
public:
    /// With two in flight, the card has work while the host looks at results.
    static constexpr size_t max_in_flight = 2;

    /// For a caller who has nothing else in flight, or does not know the device's pace.
    static constexpr std::chrono::microseconds short_nap{200};

    Scanner() = default;
    Scanner(const Scanner&) = delete;
    Scanner& operator=(const Scanner&) = delete;
    virtual ~Scanner() = default;

    /// The smallest batch that keeps the device busy, and the largest that it can take.
    virtual uint32_t min_batch() const = 0;
    virtual uint32_t max_batch() const = 0;

    virtual void launch(const Batch& batch) = 0;

    /// Sleeps until the oldest batch is done, and looks once after every `nap`.
    virtual BatchResult collect(std::chrono::nanoseconds nap) = 0;

    /// Only KawPow and Etchash have one.
    virtual Dataset* dataset() { return nullptr; }

    /// For KawPow on a card: the machine code for the batches to come. None may be in flight.
    virtual void use_program(std::span<const uint8_t> /*code*/) {}
};

struct ScannerOptions {
    size_t shared_bytes = SIZE_MAX;    ///< Holds kernels to this much shared memory a block.
    uint32_t max_blocks = UINT32_MAX;  ///< Holds launches to this many blocks, as on a smaller card.
    DatasetRecipe dataset{};
};

/// What a scanner throws when its device fails.
class DeviceError : public std::runtime_error {
public:
    DeviceError(const std::string& message, bool permanent) : runtime_error(message), permanent_(permanent) {}

    /// Whether a new process would only fail in the same way.
    bool permanent() const { return permanent_; }

private:
    bool permanent_;
};

std::unique_ptr<Scanner> make_scanner(std::string_view algorithm, Backend backend,
                                      const ScannerOptions& options);

using ScannerFactory = std::unique_ptr<Scanner> (*)(const ScannerOptions&);
bool add_scanner_factory(std::string_view algorithm, Backend backend, ScannerFactory factory) noexcept;

/// A module calls this for a static variable, so that linking the module is all that it takes to add it.
template <class Implementation>
bool register_scanner(const char* algorithm) noexcept {
    return add_scanner_factory(algorithm, Implementation::backend, [](const ScannerOptions& options) {
        return std::unique_ptr<Scanner>(std::make_unique<Implementation>(options));
    });
}

}  // namespace adit::kernels
