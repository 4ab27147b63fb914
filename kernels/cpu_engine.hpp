#pragma once

#include <queue>

#include "engine.hpp"
#include "primitives/header.cuh"

namespace adit::kernels {

/// Runs a module's arithmetic on the host, one nonce after another. `Search` is made from a `Header`, and its
/// `top_word(nonce)` gives the top 32 bits of the hash.
template <class Search, class Header = HeaderWords>
class CpuEngine final : public Engine {
public:
    static constexpr std::string_view backend = "cpu";

    explicit CpuEngine(const EngineOptions& /*options*/) {}

    uint32_t min_batch() const override { return 16; }
    uint32_t max_batch() const override { return 1U << 20; }

    void launch(const Batch& batch) override {
        queued_.push(
            {Search(header_words<Header>(batch.input)), batch.first_nonce, batch.count, batch.filter});
    }

    std::optional<BatchResult> poll() override {
        const Queued batch = queued_.front();
        queued_.pop();
        BatchResult result;
        result.work = batch.count;
        for (uint32_t offset = 0; offset < batch.count; ++offset) {
            const uint32_t nonce = batch.first_nonce + offset;
            if (batch.search.top_word(nonce) > batch.filter) continue;
            result.overflowed = result.candidates.size() == BatchResult::max_candidates;
            if (!result.overflowed) result.candidates.push_back({nonce});
        }
        return result;
    }

private:
    struct Queued {
        Search search;
        uint32_t first_nonce;
        uint32_t count;
        uint32_t filter;
    };
    std::queue<Queued> queued_;
};

}  // namespace adit::kernels
