// The host's side of the solver: the card trims graphs, and the host finds the cycles in what is left.
#pragma once

#include "cuckaroo/pipeline.cuh"
#include "cuckaroo/recovery.cuh"

namespace adit::kernels::cuckaroo {

template <class Choice>
class CuckarooEngine final : public Engine {
public:
    static constexpr std::string_view backend = "cuda";

    explicit CuckarooEngine(const EngineOptions& options) : trimmer_(fitting_pipeline<32>(options)) {}

    uint32_t min_batch() const override { return 1; }
    uint32_t max_batch() const override { return 1; }
    /// One is searched, one has its rounds, one is seeded, and one waits.
    QueueDepth queue_depth() const override { return {slots_.size(), slots_.size()}; }
    size_t memory_bytes() const override { return trimmer_->bytes(); }

    void launch(const Batch& batch) override {
        if (launched_ - collected_ == slots_.size()) throw std::logic_error("too many graphs in flight");
        Slot& slot = slots_[launched_++ % slots_.size()];
        slot.nonce = batch.first_nonce;
        slot.keys = keys_of(batch.input, batch.first_nonce);
        slot.report->is_cancelled = 0;
        trimmer_->enqueue(slot.keys, slot.report.get(), slot.done);
    }

    std::optional<BatchResult> poll() override {
        if (launched_ == collected_) throw std::logic_error("no graph in flight");
        const Slot& slot = slots_[collected_ % slots_.size()];
        const Report<Choice>& report = *slot.report;
        if (cycles_.empty()) {
            if (!has_happened(slot.done, "trim a graph")) return std::nullopt;
            cycles_ = find_cycles({report.core, std::min(report.core_size, Choice::max_core_edges)});
            if (!cycles_.empty()) recovery_.start(slot.keys, cycles_);
        }
        BatchResult result{.work = report.was_skipped != 0 ? 0U : 1U,
                           .candidates = {},
                           .overflowed = false,
                           .dropped = report.dropped};
        if (!cycles_.empty()) {
            const std::optional<std::vector<uint32_t>> numbers = recovery_.poll();
            if (!numbers) return std::nullopt;
            for (auto& solution : solutions_of(std::exchange(cycles_, {}), slot.keys, Choice::bits, *numbers))
                result.candidates.push_back({slot.nonce, std::move(solution)});
        }
        ++collected_;
        return result;
    }

    /// The card skips the graphs that it has not begun.
    void cancel() override {
        for (Slot& slot : slots_) slot.report->is_cancelled = 1;
    }

private:
    struct Slot {
        Event done = make_event();
        PinnedMemory<Report<Choice>> report = allocate_pinned<Report<Choice>>();
        uint32_t nonce = 0;
        Keys keys{};
    };

    /// With the longest lines that fit.
    template <uint32_t line_length>
    static std::unique_ptr<Trimmer<Choice>> fitting_pipeline(const EngineOptions& options) {
        using D = Design<Choice, line_length>;
        if constexpr (line_length > 8) {
            if (sizeof(Seeding<D>) > shared_limit(options)) return fitting_pipeline<line_length / 2>(options);
        }
        require_shared(options, sizeof(NodeBits<D>));
        return std::make_unique<Pipeline<Choice, line_length>>(options);
    }

    std::array<Slot, 4> slots_;
    std::unique_ptr<Trimmer<Choice>> trimmer_;
    Recovery<Choice::bits> recovery_;
    std::vector<Cycle> cycles_;  ///< Of the oldest graph, while their edges are looked for.
    size_t launched_ = 0;
    size_t collected_ = 0;
};

}  // namespace adit::kernels::cuckaroo
