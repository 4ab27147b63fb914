// What the host holds for the fast search.
#pragma once

#include "quantus/integer_rounds.cuh"
#include "quantus/line_search.cuh"
#include "quantus/tensor_rounds.cuh"

namespace adit::kernels::quantus {

class CardTables {
public:
    CardTables() {
        check(
            cudaMemcpy(d_constants_.get(), &round_constants, sizeof round_constants, cudaMemcpyHostToDevice),
            "copy a table");
        check(cudaMemcpy(d_matrices_.get(), window_matrices().data(), matrix_pairs * sizeof(MatrixPair),
                         cudaMemcpyHostToDevice),
              "copy a table");
        // A copy from ordinary memory may still be under way, and the engine's stream would not wait for it.
        check(cudaStreamSynchronize(nullptr), "copy a table");
    }

    Tables view() const { return {d_constants_.get(), reinterpret_cast<const uint4*>(d_matrices_.get())}; }

private:
    DeviceMemory<RoundConstants> d_constants_ = allocate_on_device<RoundConstants>();
    DeviceMemory<MatrixPair> d_matrices_ = allocate_on_device<MatrixPair>(matrix_pairs);
};

/// One way to do the partial rounds, with the constants that it needs.
struct Variant {
    template <class Rounds>
    static Variant of(const EngineOptions& options) {
        return {Rounds::name,
                {search_line<Rounds>, Rounds::threads, options, Rounds::shared_bytes},
                Addends(Rounds::biased_entry)};
    }

    const char* name;
    ResidentKernel<Stretch, Addends, Tables, uint32_t*, Tally> kernel;
    Addends addends;
};

}  // namespace adit::kernels::quantus
