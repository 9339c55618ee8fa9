#include "cpu/extractor.hpp"

#include <algorithm>

namespace mote::cpu {
namespace {

using kernels::no_target;

constexpr std::size_t chunks_per_job = 32;
/// Lanes in the widest vector. A run that starts at a multiple of it is aligned to a cache line.
constexpr std::uint32_t widest = lanes::words_in_line;

/// Room for one vector of each stream, at four floats an element.
constexpr std::size_t tail_bytes = sizeof(stream::Position) * kernels::stream_count * widest;

/// About the share of the last cache that one core can count on.
constexpr std::size_t cache_bytes = 12 << 20;

Streams streams_of(const Batch& batch, std::byte* memory) {
    Streams streams;
    kernels::for_each_stream([&]<kernels::StreamId Id>() {
        if (const auto start = kernels::streams[Id].start(batch)) streams.starts[Id] = memory + *start;
    });
    return streams;
}

template <std::size_t Bytes>
void gather_elements(const std::byte* from, std::byte* to, std::span<const RadixSort::Item> order,
                     std::size_t first, std::uint32_t per_particle) {
    if (to == nullptr) return;
    const auto gather = [&](auto size) {
        std::byte* next = to + first * size;
        for (const RadixSort::Item item : order) {
            std::memcpy(next, from + RadixSort::index(item) * size, size);
            next += size;
        }
    };
    if (per_particle != 1) return gather(per_particle * Bytes);
    // With a constant size, the copy is one move.
    gather(std::integral_constant<std::size_t, Bytes>{});
}

}  // namespace

std::size_t Extractor::bytes() const {
    return footprint(direct_, staged_, targets_, streams_, writes_, keys_, staged_targets_, starts_, places_,
                     things_, staging_, scratch_);
}

void Extractor::extract(const DrawPlan& plan, const DrawPlan::Source& source, Output& output) {
    auto& pools = static_cast<CpuPools&>(*source.pools);
    const CpuTimer timer(shared_.profiler, pools.costs[source.emitter].extract_seconds);
    const KernelInputs inputs = pools.inputs(source.emitter);
    const Routing routing = routing_of(plan, source);
    const bool sorted = source.is_sorted(plan.view);
    targets_.assign(source.targets, {});
    selection_.select(source, inputs, routing, {});
    const std::uint32_t places = divide(selection_.pack(source.plan->columns.count), source, sorted);
    const std::size_t start = output.cursor;
    lay_out(plan, source, output);

    const bool bypass_cache = pools.pool(source.emitter).bytes() + (output.cursor - start) > cache_bytes &&
                              reinterpret_cast<std::uintptr_t>(output.memory) % lanes::cache_line == 0;
    writes_.clear();
    // Where the order cannot show, full chunks go first, so that they stay aligned.
    const bool in_order = source.plan->mixing == kernels::Mixing::covers;
    for (const bool full : {true, false}) {
        for (const Run& run : direct_) {
            if ((in_order || run.chunk.count == chunk_size) != full) continue;
            Target& target = targets_[run.target];
            streams_[target.draw].bypass_cache = bypass_cache;
            writes_.push_back({run.chunk, std::exchange(target.next, target.next + run.chunk.count),
                               &streams_[target.draw]});
        }
    }
    Streams staging;
    if (places != 0) {
        std::size_t size = 0;
        const Batch layout = source.lay_out(places, size);
        staging = streams_of(layout, at_least(staging_, size / sizeof(CacheLine))->bytes);
        for (const Run& run : staged_) writes_.push_back({run.chunk, run.place, &staging});
    }
    write(source, inputs);

    if (places != 0) {
        std::span<const Item> order = put_in_order(source, inputs, routing, sorted, places);
        for (const Target& target : targets_) {
            gather(staging, streams_[target.draw], target.next, order.first(target.staged),
                   source.elements_per_particle());
            order = order.subspan(target.staged);
        }
    }
    for (const std::uint32_t draw : plan.draws_of(source)) {
        if (output.batches[draw] && source.is_strip()) close_strips(*output.batches[draw], output.memory);
    }
}

/// Divides the runs into direct and staged ones, and counts each target's. Returns the places that staging
/// takes.
std::uint32_t Extractor::divide(std::span<const Run> runs, const BatchSource& source, bool sorted) {
    // A direct run may write past its end, which must not be into another target. Runs that are side by side
    // must all be placed in one way where their order shows, and where their places are their trails'
    // strands.
    const bool covers = source.plan->mixing == kernels::Mixing::covers;
    const bool stage_all = sorted || (covers && targets_.size() > 1) ||
                           ((covers || source.is_strip()) &&
                            std::ranges::any_of(runs, [](const Run& run) { return run.targets != nullptr; }));
    direct_.clear();
    staged_.clear();
    std::uint32_t places = 0;
    for (const Run& run : runs) {
        if (!stage_all && run.targets == nullptr) {
            targets_[run.target].direct += run.chunk.count;
            direct_.push_back(run);
            continue;
        }
        places = (places + widest - 1) / widest * widest;
        staged_.emplace_back(run).place = std::exchange(places, places + run.chunk.count);
        if (run.targets == nullptr) {
            targets_[run.target].staged += run.chunk.count;
            continue;
        }
        for (const std::uint32_t target : std::span(run.targets, run.chunk.count)) {
            if (target != no_target) ++targets_[target].staged;
        }
    }
    return places;
}

/// Makes the source's batches, and finds where each target starts.
void Extractor::lay_out(const DrawPlan& plan, const DrawPlan::Source& source, Output& output) {
    streams_.resize(source.draws);
    for (std::uint32_t own = 0; const std::uint32_t index : plan.draws_of(source)) {
        const DrawPlan::Draw& draw = plan.draws[index];
        std::uint32_t particles = 0;
        for (Target& target : std::span(targets_).subspan(draw.first_target, draw.targets)) {
            target.draw = own;
            target.next = std::exchange(particles, particles + target.direct + target.staged);
        }
        if (particles != 0) {
            Batch& batch = output.batches[index].emplace(source.lay_out(particles, output.cursor));
            batch.solid = draw.solid;
            streams_[own] = streams_of(batch, output.memory);
            if (shared_.profiler.on) source.pools->costs[source.emitter].draws.add(shared_.profiler.step, 1);
        }
        ++own;
    }
}

void Extractor::write(const BatchSource& source, const KernelInputs& inputs) {
    // Each job has room for the trails' kernel, and for one vector's elements.
    const std::size_t jobs = workers_.jobs(writes_.size(), chunks_per_job);
    const std::size_t for_kernel =
        source.kind == Batch::Kind::trails
            ? source.elements_per_particle() * ReadKernels::scratch_per_point / sizeof(CacheLine)
            : 0;
    const std::size_t lines = for_kernel + tail_bytes / sizeof(CacheLine);
    CacheLine* scratch = at_least(scratch_, lines * jobs);
    workers_.run(writes_.size(), chunks_per_job, [&](std::size_t job, std::size_t first, std::size_t last) {
        std::byte* own = scratch[job * lines].bytes;
        bool bypassed = false;
        for (const auto& [chunk, place, to] : std::span(writes_).subspan(first, last - first)) {
            Streams streams = *to;
            streams.bypass_cache &= place % widest == 0 && chunk.count == chunk_size;
            bypassed |= streams.bypass_cache;
            // A kernel ends with a whole vector. From an aligned run, that reaches into padding or into a
            // run that the same thread writes later. Any other run's last vector goes through scratch.
            // Trails end exactly.
            const bool may_overrun = (jobs == 1 && place % widest == 0) || source.kind == Batch::Kind::trails;
            const std::uint32_t rest = may_overrun ? 0 : chunk.count % widest;
            const std::uint32_t whole = chunk.count - rest;
            shared_.read.write_elements(inputs, chunk.part(0, whole), place, source.kind, streams, own);
            if (rest == 0) continue;
            Streams tail;
            for (std::size_t id = 0; id < kernels::stream_count; ++id)
                tail.starts[id] = own + id * widest * sizeof(stream::Position);
            shared_.read.write_elements(inputs, chunk.part(whole, rest), 0, source.kind, tail, nullptr);
            for (std::size_t id = 0; id < kernels::stream_count; ++id) {
                const std::size_t bytes = kernels::streams[id].bytes();
                if (streams.starts[id] != nullptr)
                    std::memcpy(streams.starts[id] + (place + whole) * bytes, tail.starts[id], rest * bytes);
            }
        }
        if (bypassed) lanes::finish_stores();
    });
}

/// The places of the staged particles: by target, and within each sorted or else as they came.
std::span<const RadixSort::Item> Extractor::put_in_order(const BatchSource& source,
                                                         const KernelInputs& inputs, const Routing& routing,
                                                         bool sorted, std::uint32_t places) {
    std::uint32_t count = 0;
    starts_.clear();
    for (const Target& target : targets_) starts_.push_back(std::exchange(count, count + target.staged));
    const auto for_each_staged = [&](auto visit) {
        for (const Run& run : staged_) {
            for (std::uint32_t slot = 0; slot < run.chunk.count; ++slot) {
                const std::uint32_t target = run.targets != nullptr ? run.targets[slot] : run.target;
                if (target != no_target) visit(run.place + slot, target);
            }
        }
    };
    if (count == 0) return {};
    if (!sorted) {
        Item* partitioned = at_least(things_, count);
        for_each_staged(
            [&](std::uint32_t place, std::uint32_t target) { partitioned[starts_[target]++] = place; });
        return {partitioned, count};
    }

    const std::size_t stride = std::size_t{places / widest + 1} * widest;
    std::uint32_t* words = at_least(keys_, stride * kernels::key_words);
    const KeyColumns keys{{words, words + stride, words + 2 * stride, words + 3 * stride}};
    workers_.run(staged_.size(), chunks_per_job, [&](std::size_t, std::size_t first, std::size_t last) {
        for (const Run& run : std::span(staged_).subspan(first, last - first))
            shared_.read.write_keys(inputs, run.chunk, run.place, source.kind, routing, keys);
    });
    const std::span<const std::uint32_t* const> key(std::data(keys.words), kernels::key_words);
    const bool depths = source.kind != Batch::Kind::ribbons;
    if (count == places && targets_.size() == 1) return sorter_.sort(key, count, depths);

    std::uint32_t* chosen = at_least(places_, count);
    std::uint32_t* targets = at_least(staged_targets_, places);
    for_each_staged([&, next = chosen](std::uint32_t place, std::uint32_t target) mutable {
        *next++ = place;
        targets[place] = target;
    });
    const std::span<const Item> order = sorter_.sort(key, std::span(chosen, count), depths);
    if (targets_.size() == 1) return order;
    Item* things = at_least(things_, count);
    for (const Item item : order) things[starts_[targets[RadixSort::index(item)]]++] = item;
    return {things, count};
}

void Extractor::gather(const Streams& from, const Streams& to, std::uint32_t place,
                       std::span<const Item> order, std::uint32_t per_particle) const {
    if (order.empty()) return;
    workers_.run(order.size(), chunks_per_job * chunk_size,
                 [&](std::size_t, std::size_t first, std::size_t last) {
                     kernels::for_each_stream([&]<kernels::StreamId Id>() {
                         gather_elements<kernels::streams[Id].bytes()>(from.starts[Id], to.starts[Id],
                                                                       order.subspan(first, last - first),
                                                                       place + first, per_particle);
                     });
                 });
}

}  // namespace mote::cpu
