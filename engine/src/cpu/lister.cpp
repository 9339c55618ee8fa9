#include "cpu/lister.hpp"

#include <algorithm>

namespace mote::cpu {
namespace {

using kernels::no_target;
using Run = Selection::Run;

constexpr std::size_t chunks_per_job = 32;
constexpr std::uint32_t slot_mask = (1U << slot_bits) - 1;

/// For chunks that are far from full.
constexpr std::uint32_t small_block = 48;
static_assert(chunk_size % small_block == 0);

std::uint32_t blocks_in(const Chunk& chunk, std::uint32_t block) {
    return (chunk.count + block - 1) / block;
}

/// The largest that keeps the order, and gives the vertex shader few idle slots.
std::uint32_t choose_block(std::span<const Run> runs) {
    std::size_t slots = 0;
    for (const Run& run : runs) {
        if (run.targets != nullptr) return 1;
        slots += run.chunk.count;
    }
    return runs.size() * chunk_size <= slots + slots / 8 ? chunk_size : small_block;
}

std::uint32_t target_of(const Run& run, std::uint32_t slot) {
    return run.targets != nullptr ? run.targets[slot] : run.target;
}

/// As much of a kernel context as kernels::tie_words needs, on one particle.
struct OneParticle {
    using Lanes = float;

    struct Instance {
        const kernels::InstanceRecord& record;
        auto operator[](auto field) const { return record.*field; }
    };

    std::uint32_t word(std::size_t column) const { return chunk.words[column * chunk.stride + slot]; }
    Instance instance() const { return {rows[kernels::row_of(word(kernels::column::owner))]}; }

    const Chunk& chunk;
    std::uint32_t slot;
    const kernels::InstanceRecord* rows;
};

/// Those of kernels::sort_key. Few depths tie, so the rest stays in the chunks until it is asked for.
class DepthKeys final : public RadixSort::Keys {
public:
    DepthKeys(std::span<const Run> runs, const std::uint32_t* depths, const kernels::InstanceRecord* rows)
        : Keys(kernels::key_words), runs_(runs), depths_(depths), rows_(rows) {}

    void read(std::size_t word, std::span<const RadixSort::Item> items, std::uint32_t* to) const override {
        for (const RadixSort::Item item : items) {
            const std::uint32_t index = RadixSort::index(item);
            OneParticle particle{runs_[index >> slot_bits].chunk, index & slot_mask, rows_};
            *to++ = word == 0 ? depths_[index] : kernels::tie_words(particle)[word - 1];
        }
    }

private:
    std::span<const Run> runs_;
    const std::uint32_t* depths_;
    const kernels::InstanceRecord* rows_;
};

}  // namespace

void Lister::list(const DrawPlan& plan, std::uint32_t index, DrawLists& lists,
                  DrawLists::Contents& contents) {
    const DrawPlan::Source& source = plan.sources[index];
    DrawLists::Source& listed = lists.sources[index];
    auto& pools = static_cast<CpuPools&>(*source.pools);
    EmitterCosts& costs = pools.costs[source.emitter];
    const CpuTimer timer(shared_.profiler, costs.extract_seconds);

    const KernelInputs inputs = pools.inputs(source.emitter);
    const Routing routing = routing_of(plan, source);
    const bool sorted = source.is_sorted(plan.view);
    // Unless it is to be sorted, a particle out of view costs the GPU less than it would cost to find it
    // here.
    const Runs runs = selection_.select(source, inputs, routing, {.culled = sorted, .dead = false});
    listed.first_chunk = static_cast<std::uint32_t>(contents.chunks.size());
    listed.chunks = static_cast<std::uint32_t>(runs.size());
    listed.sampled_since = pool_of(source).sampled_since();
    for (const Run& run : runs) contents.chunks.push_back(run.chunk);

    const std::uint32_t block = sorted ? 1 : choose_block(runs);
    std::uint32_t first = contents.index_count;
    ends_.assign(source.targets, 0);
    std::uint32_t* indices = make_room(runs, block, sorted, contents);
    sorted ? list_by_depth(runs, inputs, routing, indices) : list_in_place(runs, block, indices);

    for (const std::uint32_t number : plan.draws_of(source)) {
        const DrawPlan::Draw& draw = plan.draws[number];
        const std::uint32_t end = ends_[draw.first_target + draw.targets - 1];
        lists.draws[number] = {first, end - first, block};
        if (shared_.profiler.on && end != first) costs.draws.add(shared_.profiler.step, 1);
        first = end;
    }
}

/// Sets `ends_` to where each target starts, and returns all indices.
std::uint32_t* Lister::make_room(Runs runs, std::uint32_t block, bool only_living,
                                 DrawLists::Contents& contents) {
    for (const Run& run : runs) {
        if (run.targets == nullptr) {
            ends_[run.target] += only_living ? run.kept : blocks_in(run.chunk, block);
        } else if (run.target != no_target) {
            ends_[run.target] += run.kept;
        } else {
            for (const std::uint32_t target : std::span(run.targets, run.chunk.count)) {
                if (target != no_target) ++ends_[target];
            }
        }
    }
    for (std::uint32_t& end : ends_) contents.index_count += std::exchange(end, contents.index_count);
    return at_least(contents.indices, contents.index_count);
}

void Lister::list_in_place(Runs runs, std::uint32_t block, std::uint32_t* indices) {
    for (std::uint32_t first = 0; const Run& run : runs) {
        if (run.targets == nullptr) {
            const std::uint32_t blocks = blocks_in(run.chunk, block);
            std::uint32_t* to = indices + std::exchange(ends_[run.target], ends_[run.target] + blocks);
            for (std::uint32_t next = 0; next < blocks; ++next) to[next] = first + next * block;
        } else {
            for (std::uint32_t index = first;
                 const std::uint32_t target : std::span(run.targets, run.chunk.count)) {
                if (target != no_target) indices[ends_[target]++] = index;
                ++index;
            }
        }
        first += 1U << slot_bits;
    }
}

void Lister::list_by_depth(Runs runs, const KernelInputs& inputs, const Routing& routing,
                           std::uint32_t* indices) {
    std::uint32_t count = 0;
    firsts_.clear();
    for (const Run& run : runs) firsts_.push_back(std::exchange(count, count + run.kept));
    std::uint32_t* depths = at_least(depths_, runs.size() << slot_bits);
    std::uint32_t* packed = at_least(packed_depths_, count);
    std::uint32_t* things = at_least(things_, count);
    workers_.run(runs.size(), chunks_per_job, [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t run = first; run < last; ++run) {
            const auto index = static_cast<std::uint32_t>(run << slot_bits);
            shared_.read.write_depths(inputs, runs[run].chunk, routing, runs[run].targets, index,
                                      {depths + index, packed + firsts_[run], things + firsts_[run]});
        }
    });

    const auto order =
        sorter_.sort({things, count}, packed, DepthKeys(runs, depths, inputs.rows.records), true);
    if (ends_.size() == 1) {
        std::ranges::transform(order, indices + std::exchange(ends_[0], ends_[0] + count), RadixSort::index);
        return;
    }
    for (const RadixSort::Item item : order) {
        const std::uint32_t index = RadixSort::index(item);
        indices[ends_[target_of(runs[index >> slot_bits], index & slot_mask)]++] = index;
    }
}

}  // namespace mote::cpu
