#include "cpu/selection.hpp"

#include "cpu/draw_lists.hpp"

namespace mote::cpu {
namespace {

using kernels::no_target;

/// Packing writes whole vectors, so a packed chunk needs room for one more.
constexpr std::uint32_t most_packed = chunk_size - lanes::words_in_line;
constexpr std::size_t chunks_per_job = 32;

/// That of all the particles of a list, if the source is routed and they are sure to have one.
const kernels::Route* common_route(const DrawPlan::Source& source, const kernels::Route* routes,
                                   const Pool::List& list) {
    if (!source.routed || !input_of(source).sites.empty()) return nullptr;
    if (list.row != mixed_rows) return routes + list.row;
    return source.clumps == 1 ? routes : nullptr;
}

}  // namespace

const StepInput& input_of(const BatchSource& source) {
    return static_cast<const CpuPools*>(source.pools)->input();
}

std::size_t most_chunks(const BatchSource& source) {
    std::size_t chunks = 0;
    for (const Pool::List& list : pool_of(source).lists()) chunks += list.chunks.size();
    return chunks;
}

std::uint32_t most_selected(const DrawPlan& plan, const DrawPlan::Source& source) {
    Pool& pool = pool_of(source);
    std::uint32_t particles = pool.population();
    if (!source.routed) return particles;
    for (const Pool::List& list : pool.lists()) {
        const kernels::Route* route = common_route(source, plan.routes.data() + source.first_route, list);
        if (route != nullptr && route->target == no_target) particles -= list.population();
    }
    return particles;
}

std::size_t most_stream_bytes(const DrawPlan& plan, const DrawPlan::Source& source) {
    const std::uint32_t particles = source.draws != 0 ? most_selected(plan, source) : 0;
    if (particles == 0) return 0;
    const std::uint32_t further_batches = std::min(source.draws, particles) - 1;
    return source.bytes_for(particles) + (further_batches != 0 ? further_batches * source.most_padding() : 0);
}

Routing routing_of(const DrawPlan& plan, const DrawPlan::Source& source) {
    static constexpr kernels::ViewData no_view{};
    return {source.routed || source.biased ? plan.routes.data() + source.first_route : nullptr,
            plan.cuts.data(), plan.view ? &*plan.view : &no_view, source.biased};
}

std::span<Selection::Run> Selection::select(const DrawPlan::Source& source, const KernelInputs& inputs,
                                            const Routing& routing, LeaveOut leave_out) {
    runs_.clear();
    undecided_.clear();
    for (const Pool::List& list : pool_of(source).lists()) {
        std::uint32_t target = source.routed ? no_target : 0;
        if (const kernels::Route* route = common_route(source, routing.routes, list)) {
            if (route->target == no_target) continue;
            if (route->cuts == 0 && (route->culls == 0 || !leave_out.culled)) target = route->target;
        }
        for (const Chunk& chunk : list.chunks) {
            if (target == no_target || (chunk.dead != 0 && leave_out.dead))
                undecided_.push_back(static_cast<std::uint32_t>(runs_.size()));
            runs_.push_back({chunk, chunk.living(), target});
        }
    }
    if (undecided_.empty()) return runs_;

    // NEON's shuffle reads past the vector that it picks from.
    std::uint32_t* all_targets = at_least(targets_, undecided_.size() * chunk_size + lanes::words_in_line);
    workers_.run(undecided_.size(), chunks_per_job, [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) {
            Run& run = runs_[undecided_[index]];
            std::uint32_t* targets = all_targets + index * chunk_size;
            const auto [kept, target] = kernels_.route(inputs, run.chunk, routing, targets);
            const bool whole =
                kept == (leave_out.dead ? run.chunk.count : run.chunk.living()) && target != no_target;
            run = {run.chunk, kept, target, whole ? nullptr : targets};
        }
    });
    std::erase_if(runs_, [](const Run& run) { return run.kept == 0; });
    return runs_;
}

/// The parts go end to end, in chunks that have a column of targets after their own.
std::span<Selection::Run> Selection::pack(std::uint32_t columns) {
    if (undecided_.empty()) return runs_;
    const auto is_packed = [](const Run& run) {
        return run.kept < std::min(run.chunk.count, most_packed + 1);
    };
    std::uint32_t room = 0;  // In the last packed chunk, while no other run has come after it.
    const auto opens_chunk = [&](const Run& run) {
        const bool opens = is_packed(run) && run.kept > room;
        room = is_packed(run) ? (opens ? most_packed : room) - run.kept : 0;
        return opens;
    };
    std::size_t chunks = 0;
    for (const Run& run : runs_) chunks += opens_chunk(run) ? 1 : 0;
    const std::size_t chunk_words = std::size_t{columns + 1} * chunk_size;
    auto* next =
        reinterpret_cast<std::uint32_t*>(at_least(packed_, chunks * chunk_words / lanes::words_in_line));

    room = 0;
    std::size_t count = 0;
    for (const Run& each : runs_) {
        const Run run = each;  // Its place may be taken.
        if (opens_chunk(run)) {
            runs_[count++] = {{next, 0, run.chunk.row, next}, 0, run.target};
            next += chunk_words;
        } else if (!is_packed(run)) {
            runs_[count++] = run;
            continue;
        }
        Run& open = runs_[count - 1];
        std::uint32_t* targets = open.chunk.column(columns);
        kernels_.pack(run.chunk, run.targets, columns, open.chunk, targets);
        open.kept += run.kept;
        if (open.chunk.row != run.chunk.row) open.chunk.row = mixed_rows;
        if (open.target != run.target) open.target = no_target;
        if (open.target == no_target) open.targets = targets;
    }
    return std::span(runs_).first(count);
}

}  // namespace mote::cpu
