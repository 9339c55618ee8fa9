#include "gpu/gpu_extractor.hpp"

#include <algorithm>

#include "plan/pack.hpp"

namespace mote::gpu {

using kernels::stream_count;
using kernels::streams;

namespace {

struct DrawCommand {
    std::uint32_t vertices, instances, first, base_instance;
};

GpuPools& pools_of(const BatchSource& source) {
    return static_cast<GpuPools&>(*source.pools);
}

std::uint32_t vertices_of(const BatchSource& source) {
    const Emitter& emitter = source.effect->spec().emitters[source.emitter];
    const bool mesh =
        source.kind == Batch::Kind::particles && source.plan->form.geometry == kernels::Geometry::mesh;
    return mesh ? static_cast<std::uint32_t>(emitter.mesh.data->positions.size()) : 4;
}

}  // namespace

Result<> Extractor::extract(const DrawPlan& plan, std::vector<GpuBatch>& batches) {
    batches.clear();
    if (plan.draws.empty()) return {};
    commands_.resize(plan.draws.size());
    streams_.resize(plan.sources.size());
    std::size_t cursor = 0;
    for (std::size_t index = 0; index < plan.sources.size(); ++index) {
        const DrawPlan::Source& source = plan.sources[index];
        if (source.draws == 0) continue;
        for (const std::uint32_t draw : plan.draws_of(source))
            commands_[draw] = std::exchange(cursor, cursor + sizeof(DrawCommand));
        streams_[index] = round_up(cursor, BatchSource::alignment);
        cursor = streams_[index] + source.bytes_for(pools_of(source).bound(source.emitter));
    }
    // A strip's vertices read two elements past its last.
    Result<> done = device_.reserve(output_, cursor + BatchSource::alignment, Device::Contents::any,
                                    ~std::size_t{0} >> 1U);
    if (done) done = upload(plan);
    if (!done) return done;

    for (std::size_t index = 0; index < plan.draws.size(); ++index) {
        const DrawPlan::Source& source = plan.sources[plan.draws[index].source];
        std::size_t start = streams_[plan.draws[index].source];
        batches.push_back({source.lay_out(pools_of(source).bound(source.emitter), start), output_.buffer,
                           commands_[index]});
        batches.back().batch.solid = plan.draws[index].solid;
    }
    for (std::size_t index = 0; done && index < plan.sources.size(); ++index) {
        const DrawPlan::Source& source = plan.sources[index];
        if (source.draws != 0)
            done = write(plan, source, arguments_[index], batches[plan.draws_of(source).front()]);
    }
    device_.gl().MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    if (!done) batches.clear();
    return done;
}

Result<> Extractor::upload(const DrawPlan& plan) {
    words_.clear();
    plan::Tables staged(words_);
    kernels::ViewData view{};
    if (plan.view) view = *plan.view;
    staged.add<kernels::ViewData>({&view, 1});
    const std::uint32_t cuts = staged.add<kernels::Cut>(plan.cuts);
    const auto end = [&] { return static_cast<std::uint32_t>(words_.size()); };
    arguments_.clear();
    for (const DrawPlan::Source& source : plan.sources) {
        ViewArguments& arguments = arguments_.emplace_back(
            ViewArguments{.sites = static_cast<std::uint32_t>(pools_of(source).input().sites.size()),
                          .routes = end(),
                          .cuts = cuts,
                          .draws = source.draws});
        if (source.draws == 0) continue;
        // Where the routes say nothing, the spare one serves every clump.
        arguments.clumps = source.routed || source.biased ? source.clumps : 0;
        staged.add(std::span(plan.routes).subspan(source.first_route, arguments.clumps));
        const kernels::Route spare;
        staged.add<kernels::Route>({&spare, 1});
        arguments.draw_of_target = end();
        for (std::uint32_t own = 0; const std::uint32_t draw : plan.draws_of(source))
            words_.insert(words_.end(), plan.draws[draw].targets, own++);
        arguments.counts = end();
        words_.resize(words_.size() + source.draws);
    }
    if (auto made = device_.reserve_words(plan_, words_.size()); !made) return made;
    const Result<GLuint> staging = device_.stage(words_);
    if (!staging) return staging.error();
    device_.copy(*staging, 0, plan_.buffer, 0, bytes_in(words_.size()));
    return {};
}

Result<> Extractor::write(const DrawPlan& plan, const DrawPlan::Source& source, ViewArguments arguments,
                          const GpuBatch& first) {
    GpuPools& pools = pools_of(source);
    EmitterCosts& costs = pools.costs[source.emitter];
    const GpuTimer::Scope timed(shared_.timer, pools.costs, costs.extract_seconds);
    if (shared_.profiler.on) costs.draws.add(shared_.profiler.step, source.draws);
    const std::uint32_t bound = pools.bound(source.emitter);
    const bool by_key = source.is_sorted(plan.view);
    // Threads take their places in any order. Where that would show, the particles go back into that of their
    // slots.
    const bool sorted = by_key || (source.routed && source.plan->mixing == kernels::Mixing::covers);
    Result<> done = pools.bind();
    for (Storage* by_slot : {&targets_, &places_}) {
        if (done) done = device_.reserve_words(*by_slot, source.routed ? bound : 1);
    }
    if (done && sorted) done = shared_.sorter.reserve(bound);
    if (!done) return done;

    // A ribbon can cross the view between two points that are outside it.
    const bool culls_whole =
        !source.routed && plan.view && plan.view->culls && source.kind != Batch::Kind::ribbons;
    arguments.stamp = culls_whole ? device_.stamp() : 0;
    const auto given = std::bit_cast<std::array<std::uint32_t, words_in<ViewArguments>>>(arguments);
    device_.bind(3, plan_);
    device_.bind(4, targets_);
    device_.bind(5, places_);
    if (source.routed || culls_whole)
        done = pools.run(source.emitter, source.routed ? Kernel::route : Kernel::cull, given);
    if (!done) return done;

    device_.bind(6, sorted ? shared_.sorter.things() : places_);
    device_.bind(7, output_, first.command, source.draws * sizeof(DrawCommand));
    device_.run(Utility::command,
                {source.emitter, given[0], given[1], given[2], given[3], given[4], given[5], given[6],
                 given[7], vertices_of(source), source.elements_per_particle(), source.is_strip() ? 1U : 0U,
                 source.routed ? 1U : 0U, sorted ? 1U : 0U},
                source.routed ? bound / 4 : 1);
    if (!sorted) return write_elements(source, first.batch, nullptr);

    std::array<Sorter::Word, 1 + kernels::key_words> key{
        {{&targets_, source.targets <= 0x10000 ? 2U : 4U}, {&places_}}};
    if (by_key) {
        std::ranges::copy(shared_.sorter.bind_keys(), key.begin() + 1);
        if (auto keyed = pools.run(source.emitter, keys_kernel(source.kind), given); !keyed) return keyed;
    }
    const auto words = std::span(key).first(by_key ? key.size() : 2).subspan(source.targets > 1 ? 0 : 1);
    shared_.sorter.sort(source.emitter, bound, words, source.routed);
    return write_elements(source, first.batch, &shared_.sorter.ranks(source.emitter, bound));
}

/// The streams may be larger than a storage block. So they are written some particles at a time, and each
/// dispatch writes those streams that fit in one binding.
Result<> Extractor::write_elements(const DrawPlan::Source& source, const Batch& batch, const Storage* ranks) {
    constexpr std::size_t margin = BatchSource::alignment;  // Holds a strip's outer points.
    const bool strip = source.is_strip();
    const std::uint32_t per_particle = source.elements_per_particle();
    const std::uint32_t particles = batch.count / per_particle;
    const std::uint32_t at_once = (device_.block_size() - 2 * margin) /
                                  (sizeof(stream::Position) * per_particle * group_size) * group_size;
    device_.bind(3, ranks != nullptr ? *ranks : places_);
    device_.bind(6, places_);
    for (std::uint32_t first = 0; first < particles; first += at_once) {
        for (std::size_t id = 0; id < stream_count;) {
            std::array<std::uint32_t, 5 + stream_count> given{
                (ranks != nullptr ? 1U : 0U) | (source.routed ? 2U : 0U), first, at_once, per_particle,
                strip ? 1U : 0U};
            std::fill(given.begin() + 5, given.end(), ~0U);
            std::optional<std::size_t> base;
            for (; id < stream_count; ++id) {
                const auto stream = streams[id].start(batch);
                if (!stream) continue;
                const std::size_t each = per_particle * streams[id].bytes();
                const std::size_t start = *stream + first * each;
                if (!base) base = start - margin;
                if (start + std::min(particles - first, at_once) * each + margin >
                    *base + device_.block_size())
                    break;
                given[5 + id] = static_cast<std::uint32_t>((start - *base) / streams[id].bytes());
            }
            device_.bind(4, output_, *base);
            device_.bind(5, output_, *base);
            if (auto done = pools_of(source).run(source.emitter, elements_kernel(source.kind), given); !done)
                return done;
        }
    }
    return {};
}

Result<> Extractor::read(const DrawPlan& plan, std::span<std::byte> memory, std::vector<Batch>& batches) {
    std::vector<GpuBatch> written;
    if (auto done = extract(plan, written); !done) return done;
    if (!written.empty()) ++device_.counters.waits;
    std::size_t cursor = 0;
    for (std::size_t index = 0; index < written.size(); ++index) {
        DrawCommand command{};
        device_.read(output_.buffer, written[index].command, std::as_writable_bytes(std::span(&command, 1)));
        if (command.vertices == 0) continue;

        const BatchSource& source = plan.sources[plan.draws[index].source];
        const std::uint32_t elements = command.instances + (source.is_strip() ? 1 : 0);
        const Batch& from = written[index].batch;
        Batch& to = batches.emplace_back(source.lay_out(elements / source.elements_per_particle(), cursor));
        to.solid = from.solid;
        for (const kernels::StreamFormat& format : streams) {
            if (!format.start(to)) continue;
            device_.read(output_.buffer, *format.start(from) + command.base_instance * format.bytes(),
                         memory.subspan(*format.start(to), elements * format.bytes()));
        }
        if (source.is_strip()) close_strips(to, memory.data());
    }
    return {};
}

}  // namespace mote::gpu
