#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstdio>
#include <map>
#include <vector>

#include "cuda_runtime.h"

/// Newer sanitizers move stack frames to one pool. Thousands of paused fibers fill it, and each call then
/// searches all of it.
extern "C" const char* __asan_default_options() {
    return "detect_stack_use_after_return=0";
}

namespace adit::emulator {
namespace {

using boost::context::fiber;

constexpr uint32_t lanes = 32;
constexpr int junk = 0xa5;
constexpr std::align_val_t alignment{256};  // as cudaMalloc promises

struct Barrier {
    uint32_t arrived = 0;
    uint64_t passed = 0;
};

struct Warp {
    Barrier barrier;
    /// In turns, since one lane can be at the next meeting while another still reads this one's.
    std::array<std::array<uint64_t, lanes>, 2> values{};
};

struct Block {
    std::vector<std::byte> memory;
    std::vector<Warp> warps;
    Barrier barrier;
    std::array<bool, 2> votes{};  ///< In turns, as a warp's values are.
};

struct Thread {
    uint32_t block;
    uint32_t number;
    fiber paused;
    const Barrier* awaited = nullptr;
    uint64_t passed_before = 0;

    bool can_run() const { return paused && (awaited == nullptr || awaited->passed != passed_before); }
};

std::map<void*, size_t> allocations;
Block* running_block = nullptr;
Thread* running_thread = nullptr;
fiber scheduler;
uint64_t launches = 0;

[[noreturn]] void fault(const char* what) {
    std::fprintf(stderr, "emulated card: %s\n", what);
    std::abort();
}

void wait_at(Barrier& barrier, uint32_t threads) {
    running_thread->awaited = &barrier;
    running_thread->passed_before = barrier.passed;
    if (++barrier.arrived == threads) barrier = {0, barrier.passed + 1};
    fiber back = std::move(scheduler).resume();
    scheduler = std::move(back);
}

}  // namespace

void* allocate(size_t bytes) {
    if (bytes > free_memory) return nullptr;
    free_memory -= bytes;
    return allocations.emplace(std::memset(operator new(bytes, alignment), junk, bytes), bytes).first->first;
}

void release(void* memory) {
    free_memory += allocations.extract(memory).mapped();
    operator delete(memory, alignment);
}

void run_grid(uint32_t blocks, uint32_t threads, size_t shared_bytes, const std::function<void()>& kernel) {
    if (blocks == 0 || threads % lanes != 0 || threads > 1024 || shared_bytes > max_shared_bytes)
        fault("a launch of an impossible shape");
    if (recording) {
        recording->emplace_back([=] { run_grid(blocks, threads, shared_bytes, kernel); });
        return;
    }
    gridDim.x = blocks;
    blockDim.x = threads;
    std::vector<Block> grid(
        blocks, {std::vector(shared_bytes, std::byte{junk}), std::vector<Warp>(threads / lanes), {}});

    static boost::context::pooled_fixedsize_stack stacks(size_t{256} * 1024, 256, 256);
    const auto body = [&kernel](fiber&& caller) {
        scheduler = std::move(caller);
        kernel();
        return std::move(scheduler);
    };
    std::vector<Thread> all;
    for (uint32_t i = 0; i < blocks * threads; ++i)
        all.push_back({i / threads, i % threads, fiber(std::allocator_arg, stacks, body)});
    // A missing barrier shows only where the reader comes first, so the order changes.
    if (++launches % 3 == 0) std::ranges::reverse(all);

    while (std::ranges::any_of(all, &Thread::can_run)) {
        for (Thread& thread : all) {
            if (!thread.can_run()) continue;
            running_thread = &thread;
            running_block = &grid[thread.block];
            blockIdx.x = thread.block;
            threadIdx.x = thread.number;
            thread.paused = std::move(thread.paused).resume();
        }
    }
    if (std::ranges::any_of(all, [](const Thread& thread) { return bool{thread.paused}; }))
        fault("threads wait for others that never come");
}

std::byte* block_memory() {
    return running_block->memory.data();
}

bool wait_for_block(bool vote) {
    Barrier& barrier = running_block->barrier;
    bool& any = running_block->votes[barrier.passed % 2];
    any = vote || (any && barrier.arrived > 0);
    wait_at(barrier, blockDim.x);
    return any;
}

const std::array<uint64_t, 32>& meet_warp(uint32_t mask, uint64_t value) {
    if (mask != UINT32_MAX) fault("only whole warps can meet");
    Warp& warp = running_block->warps[threadIdx.x / lanes];
    auto& values = warp.values[warp.barrier.passed % 2];
    values[threadIdx.x % lanes] = value;
    wait_at(warp.barrier, lanes);
    return values;
}

}  // namespace adit::emulator
