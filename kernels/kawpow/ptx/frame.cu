// The build compiles this to PTX alone, once for each ADIT_REGISTERS, and the binary carries that. Each
// program goes in at its mark.
#include "kawpow/search.cuh"

namespace adit::kernels::kawpow {

/// The short programs wait for memory more, and leave room for a third block where a card has the shared
/// memory.
constexpr int blocks_per_multiprocessor = ADIT_REGISTERS == 16 ? 3 : 2;

#define ADIT_EIGHT(i)                                                                           \
    "+r"(r[i]), "+r"(r[i + 1]), "+r"(r[i + 2]), "+r"(r[i + 3]), "+r"(r[i + 4]), "+r"(r[i + 5]), \
        "+r"(r[i + 6]), "+r"(r[i + 7])
#define ADIT_INPUTS \
    "r"(loaded.x), "r"(loaded.y), "r"(loaded.z), "r"(loaded.w), "r"(table.address), "r"(table.mask)

/// A comment that lists the names which the compiler gave to the program's operands.
ADIT_DEVICE void mark(Registers<16>& r, uint4 loaded, Table table) {
    asm volatile("// program: %16 %17 %18 %19 %20 %21 %0 %1 %2 %3 %4 %5 %6 %7 %8 %9 %10 %11 %12 %13 %14 %15"
                 : ADIT_EIGHT(0), ADIT_EIGHT(8)
                 : ADIT_INPUTS);
}

ADIT_DEVICE void mark(Registers<32>& r, uint4 loaded, Table table) {
    asm volatile(
        "// program: %32 %33 %34 %35 %36 %37 %0 %1 %2 %3 %4 %5 %6 %7 %8 %9 %10 %11 %12 %13 %14 %15 %16 %17 "
        "%18 %19 %20 %21 %22 %23 %24 %25 %26 %27 %28 %29 %30 %31"
        : ADIT_EIGHT(0), ADIT_EIGHT(8), ADIT_EIGHT(16), ADIT_EIGHT(24)
        : ADIT_INPUTS);
}

extern "C" __global__ __launch_bounds__(threads,
                                        blocks_per_multiprocessor) void kawpow_search(Arguments arguments) {
    search<ADIT_REGISTERS>(arguments, [](auto& r, uint4 loaded, Table table) { mark(r, loaded, table); });
}

}  // namespace adit::kernels::kawpow
