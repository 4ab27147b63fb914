// When each kernel runs. Seeding is all arithmetic and the rounds wait for the card's memory, so one graph is
// seeded on a part of the card while the graph before has its rounds on the rest.
#pragma once

#include "cuckaroo/seeding.cuh"
#include "cuckaroo/trimming.cuh"
#include "cuckaroo/workspace.cuh"
#include "cuda/cuda_engine.cuh"

namespace adit::kernels::cuckaroo {

/// A graph is skipped by leaving no blocks of edges to take.
template <class D>
__global__ void start_kernel(GraphCounters<D>* d_counters, Report<typename D::Size>* report) {
    if (threadIdx.x != 0) return;
    const uint32_t is_cancelled = report->is_cancelled;
    report->was_skipped = is_cancelled;
    if (is_cancelled != 0) d_counters->blocks_taken = blocks_of_edges<D>;
}

template <class D>
__global__ void end_kernel(GraphCounters<D>* d_counters, Report<typename D::Size>* report) {
    if (threadIdx.x != 0) return;
    const auto excess = [](uint32_t count, uint32_t room) { return count > room ? count - room : 0; };
    report->core_size = d_counters->core_size;
    report->dropped = {d_counters->lost_lines * D::edges_in_line,
                       excess(d_counters->links, NodeTable<D>::max_links),
                       excess(d_counters->core_size, D::max_core_edges)};
}

/// A pipeline, whatever the length of its lines.
template <class Choice>
class Trimmer {
public:
    virtual ~Trimmer() = default;

    virtual size_t bytes() const = 0;

    /// `done` happens when the report is complete.
    virtual void enqueue(const Keys& keys, Report<Choice>* report, const Event& done) = 0;
};

template <class Choice, uint32_t line_length>
class Pipeline final : public Trimmer<Choice> {
    using D = Design<Choice, line_length>;

public:
    explicit Pipeline(const EngineOptions& options)
        : seed_(seed_kernel<D>, D::seed_threads, options, sizeof(Seeding<D>)),
          flag_(flag_kernel<D>, D::flag_threads, options, sizeof(NodeBits<D>)),
          scatter_(scatter_kernel<D>, D::scatter_threads, options, sizeof(typename ScatterWriter<D>::Shared)),
          list_(list_kernel<D>, D::scatter_threads, options),
          link_(link_kernel<D>, D::flag_threads, options),
          peel_(peel_kernel<D>, D::flag_threads, options),
          core_(core_kernel<D>, D::flag_threads, options),
          workspace_(writers()) {}

    /// Kernels that are still in flight would write to freed memory.
    ~Pipeline() override { cudaStreamSynchronize(rounds_.get()); }

    size_t bytes() const override { return workspace_.bytes(); }

    void enqueue(const Keys& keys, Report<Choice>* report, const Event& done) override {
        GraphCounters<D>* d_counters = workspace_.d_counters + graphs_++ % 2;
        seed(keys, d_counters, report);
        trim(d_counters);
        peel(d_counters, report);
        mark(done, rounds_);
    }

private:
    static constexpr std::array seed_percents = {D::seed_percent, 100 - D::seed_percent - D::tail_percent,
                                                 D::tail_percent};

    static void mark(const Event& event, const Stream& stream) {
        check(cudaEventRecord(event.get(), stream.get()), "order launches");
    }

    static void await(const Stream& stream, const Event& event) {
        check(cudaStreamWaitEvent(stream.get(), event.get(), 0), "order launches");
    }

    typename Workspace<D>::Writers writers() const {
        typename Workspace<D>::Writers blocks{};
        for (const uint32_t percent : seed_percents) blocks[0] += seed_.part(percent).blocks();
        for (uint32_t round = 1; round < D::rounds; ++round) blocks[round] = scatter_blocks(round - 1);
        return blocks;
    }

    uint32_t scatter_blocks(uint32_t round) const {
        const uint32_t percent = round == 0                     ? 100
                                 : round < D::first_small_round ? 100 - D::seed_percent
                                                                : D::tail_percent;
        const auto worthwhile = static_cast<uint32_t>(edges_after<D>(round) / D::least_edges_for_block) + 1;
        return std::min(scatter_.part(percent).blocks(), worthwhile);
    }

    /// It starts when the graph before has had its first round, which frees the buffer. More blocks join it
    /// when that graph's rounds have become small, and again when it is done. So the parts need not suit a
    /// card exactly.
    void seed(const Keys& keys, GraphCounters<D>* d_counters, Report<Choice>* report) const {
        await(seeding_, first_round_done_);
        check(cudaMemsetAsync(d_counters, 0, sizeof *d_counters, seeding_.get()), "clear counters");
        launch_kernel(start_kernel<D>, 1, warp_size, 0, seeding_.get(), d_counters, report);
        mark(step_done_, seeding_);
        await(late_seeding_, step_done_);
        await(late_seeding_, large_rounds_done_);
        await(rounds_, step_done_);
        const std::array streams = {seeding_.get(), late_seeding_.get(), rounds_.get()};
        for (size_t i = 0; i < streams.size(); ++i)
            seed_.part(seed_percents[i])(streams[i], keys, workspace_.buckets(0, d_counters),
                                         &d_counters->blocks_taken);
        for (const Stream* stream : {&seeding_, &late_seeding_}) {
            mark(step_done_, *stream);
            await(rounds_, step_done_);
        }
    }

    void trim(GraphCounters<D>* d_counters) const {
        for (uint32_t round = 0; round < D::rounds; ++round) {
            const Buckets<D> from = workspace_.buckets(round, d_counters);
            flag_.on_blocks(D::buckets)(rounds_.get(), from, workspace_.d_flags, &d_counters->lost_lines);
            if (round + 1 == D::rounds) return;
            scatter_.on_blocks(scatter_blocks(round))(rounds_.get(), from, workspace_.d_flags,
                                                      workspace_.buckets(round + 1, d_counters));
            if (round == 0) mark(first_round_done_, rounds_);
            if (round + 1 == D::first_small_round) mark(large_rounds_done_, rounds_);
        }
    }

    void peel(GraphCounters<D>* d_counters, Report<Choice>* report) const {
        cudaStream_t stream = rounds_.get();
        const NodeTable<D>& table = workspace_.table;
        list_.part(D::tail_percent)(stream, workspace_.buckets(D::rounds - 1, d_counters), workspace_.d_flags,
                                    table, d_counters);
        check(cudaMemsetAsync(table.d_slots, 0, table.slots * sizeof *table.d_slots, stream),
              "clear a table");
        link_.part(D::tail_percent)(stream, table, d_counters);
        peel_.part(D::tail_percent)(stream, table);
        core_.part(D::tail_percent)(stream, table, d_counters, report);
        launch_kernel(end_kernel<D>, 1, warp_size, 0, stream, d_counters, report);
        check(cudaGetLastError(), "launch a kernel");
    }

    ResidentKernel<Keys, Buckets<D>, uint32_t*> seed_;
    ResidentKernel<Buckets<D>, uint8_t*, uint32_t*> flag_;
    ResidentKernel<Buckets<D>, const uint8_t*, Buckets<D>> scatter_;
    ResidentKernel<Buckets<D>, const uint8_t*, NodeTable<D>, GraphCounters<D>*> list_;
    ResidentKernel<NodeTable<D>, const GraphCounters<D>*> link_;
    ResidentKernel<NodeTable<D>> peel_;
    ResidentKernel<NodeTable<D>, GraphCounters<D>*, Report<Choice>*> core_;
    Workspace<D> workspace_;

    Stream rounds_ = make_stream();
    Stream seeding_ = make_urgent_stream();
    Stream late_seeding_ = make_urgent_stream();
    Event first_round_done_ = make_event();
    Event large_rounds_done_ = make_event();
    Event step_done_ = make_event();
    size_t graphs_ = 0;
};

}  // namespace adit::kernels::cuckaroo
