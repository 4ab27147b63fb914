#pragma once

#include "cuda/runtime.cuh"

namespace adit::kernels {

/// One allocation that is cut into parts. They are placed twice: to add up their sizes, and after `allocate`.
class Arena {
public:
    void start_over() { bytes_ = 0; }

    template <class T>
    void place(T*& d_part, size_t count) {
        if (d_memory_) d_part = reinterpret_cast<T*>(d_memory_.get() + bytes_);
        bytes_ += (count * sizeof(T) + 255) / 256 * 256;
    }

    /// Cleared. Throws a permanent DeviceError that says what `user` needs, if the card has too little memory
    /// free.
    void allocate(const std::string& user) {
        d_memory_ = allocate_or_refuse(bytes_, user);
        check(cudaMemsetAsync(d_memory_.get(), 0, bytes_, nullptr), "clear card memory");
        check(cudaStreamSynchronize(nullptr), "clear card memory");
    }

    size_t bytes() const { return bytes_; }

private:
    DeviceMemory<std::byte> d_memory_;
    size_t bytes_ = 0;
};

}  // namespace adit::kernels
