#include "cpu/selection.hpp"

namespace mote::cpu {
namespace {

using kernels::no_target;

/// Packing writes whole vectors, so a packed chunk needs room for one more.
constexpr std::uint32_t most_packed = chunk_size - lanes::words_in_line;
constexpr std::size_t chunks_per_job = 32;

}  // namespace

std::span<Selection::Run> Selection::select(const DrawPlan::Source& source, const KernelInputs& inputs,
                                            const Routing& routing) {
    runs_.clear();
    undecided_.clear();
    for (const Pool::List& list : static_cast<CpuPools*>(source.pools)->pool(source.emitter).lists()) {
        std::optional<std::uint32_t> target;
        if (!source.routed) {
            target = 0;
        } else if (list.row != mixed_rows && inputs.sites == 0) {
            const kernels::Route& route = routing.routes[list.row];
            if (route.target == no_target) continue;
            if (route.cuts == 0 && route.culls == 0) target = route.target;
        }
        for (const Chunk chunk : list.chunks)
            target&& chunk.dead == 0 ? runs_.push_back({chunk, *target, nullptr})
                                     : undecided_.push_back(chunk);
    }
    if (undecided_.empty()) return runs_;

    // NEON's shuffle reads past the vector that it picks from.
    std::uint32_t* targets = at_least(targets_, undecided_.size() * chunk_size + lanes::words_in_line);
    routed_.resize(undecided_.size());
    Routing used = routing;
    if (!source.routed) used.routes = nullptr;
    shared_.workers.run(
        undecided_.size(), chunks_per_job, [&](std::size_t, std::size_t first, std::size_t last) {
            for (std::size_t index = first; index < last; ++index)
                routed_[index] =
                    shared_.read.route(inputs, undecided_[index], used, targets + index * chunk_size);
        });
    pack(inputs.plan->columns.count);
    return runs_;
}

/// Makes runs of the routed chunks. The parts that are kept of partly drawn ones go end to end, in chunks
/// that have a column of targets after their own.
void Selection::pack(std::uint32_t columns) {
    const auto is_packed = [&](std::size_t index) {
        return routed_[index].kept < std::min(undecided_[index].count, most_packed + 1);
    };
    std::size_t particles = 0;
    for (std::size_t index = 0; index < undecided_.size(); ++index)
        particles += is_packed(index) ? routed_[index].kept : 0;
    // Any two packed chunks in a row hold more than one could.
    const std::size_t chunk_words = std::size_t{columns + 1} * chunk_size;
    const std::size_t most_chunks = particles == 0 ? 0 : 2 * (particles / most_packed) + 1;
    auto* next =
        reinterpret_cast<std::uint32_t*>(at_least(packed_, most_chunks * chunk_words / lanes::words_in_line));

    std::optional<std::size_t> open;  // The run that is being filled.
    for (std::size_t index = 0; index < undecided_.size(); ++index) {
        const auto [kept, target] = routed_[index];
        const Chunk chunk = undecided_[index];
        const std::uint32_t* targets = &targets_[index * chunk_size];
        if (kept == 0) continue;
        if (!is_packed(index)) {
            runs_.push_back({chunk, target, kept == chunk.count && target != no_target ? nullptr : targets});
            continue;
        }
        if (!open || runs_[*open].chunk.count + kept > most_packed) {
            open = runs_.size();
            runs_.push_back({{next, 0, chunk.row, next}, target, nullptr});
            next += chunk_words;
        }
        Run& run = runs_[*open];
        std::uint32_t* packed_targets = run.chunk.words + std::size_t{columns} * chunk_size;
        shared_.read.pack(chunk, targets, columns, run.chunk, packed_targets);
        if (run.chunk.row != chunk.row) run.chunk.row = mixed_rows;
        if (target == no_target || target != run.target) run.targets = packed_targets;
    }
}

}  // namespace mote::cpu
