// A card emulated on the host, so that the CUDA modules themselves run in tests, under the sanitizers. Each
// thread is a fibre that runs until it has to wait for others. That finds wrong indices, missing barriers and
// lanes that part ways. It says nothing about speed, PTX, or what nvcc makes of the code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace adit::emulator {

inline constexpr int multiprocessors = 2;
inline constexpr int max_shared_bytes = 227 * 1024;

/// Tests may lower it.
inline size_t free_memory = size_t{512} << 20;

/// The shared memory that each kernel was last given.
inline std::map<const void*, size_t> shared_requests;

/// Nothing if the card has too little left. The bytes are not zero.
void* allocate(size_t bytes);
void release(void* memory);

using Launches = std::vector<std::function<void()>>;

/// While it is there, grids are added to it and do not run.
inline std::optional<Launches> recording;

/// Runs all blocks side by side, and aborts if their threads wait for each other in vain.
void run_grid(uint32_t blocks, uint32_t threads, size_t shared_bytes, const std::function<void()>& kernel);

// For the thread that is running:

std::byte* block_memory();

/// Gives whether any thread of the block voted yes.
bool wait_for_block(bool vote = false);

/// Waits for all 32 lanes, and gives what each brought.
const std::array<uint64_t, 32>& meet_warp(uint32_t mask, uint64_t value);

}  // namespace adit::emulator
