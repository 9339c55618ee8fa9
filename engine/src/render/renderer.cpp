#include <algorithm>
#include <chrono>
#include <cstring>
#include <vector>

#include <mote/gl.hpp>

#include "guarded.hpp"
#include "kernels/streams.hpp"
#include "render/batch_renderer.hpp"
#include "render/draw_state.hpp"
#include "render/stream_buffer.hpp"
#include "world/access.hpp"
#include "world/simulating.hpp"

namespace mote {
namespace {

class Stopwatch {
public:
    /// Seconds since the last lap.
    double lap() {
        const auto before = std::exchange(last_, std::chrono::steady_clock::now());
        return std::chrono::duration<double>(last_ - before).count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

glm::ivec2 viewport_size(const gl::Context& gl) {
    glm::ivec4 viewport(0);
    gl.GetIntegerv(GL_VIEWPORT, &viewport.x);
    return {viewport.z, viewport.w};
}

/// False for a batch that would make the GPU read outside the data.
bool fits(const Batch& batch, std::size_t size) {
    if (batch.emitter >= batch.effect.spec().emitters.size()) return false;
    const std::size_t spare = batch.kind == Batch::Kind::particles ? 0 : 1;
    return std::ranges::all_of(kernels::streams, [&](const kernels::StreamFormat& format) {
        const std::optional<std::size_t> start = format.start(batch);
        if (!start) return spare == 0 || !format.in_strips;
        return *start >= spare * format.bytes() && *start <= size &&
               (batch.count + spare) * format.bytes() <= size - *start;
    });
}

/// Where a batch's data end.
std::size_t end_of(const Batch& batch) {
    const std::size_t elements = std::size_t{batch.count} + (batch.kind == Batch::Kind::particles ? 0 : 1);
    std::size_t end = 0;
    for (const kernels::StreamFormat& format : kernels::streams) {
        if (const auto start = format.start(batch)) end = std::max(end, *start + elements * format.bytes());
    }
    return end;
}

/// Room for the streams of the sources that are not resident.
std::size_t most_stream_bytes(const DrawPlan& plan, const cpu::DrawLists& lists) {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < plan.sources.size(); ++index) {
        if (!lists.sources[index].resident) bytes += cpu::most_stream_bytes(plan, plan.sources[index]);
    }
    return bytes;
}

}  // namespace

struct Renderer::State {
    State(std::unique_ptr<gl::Context> context, const RendererOptions& chosen)
        : gl(std::move(context)),
          options(chosen),
          programs(*gl),
          batch_renderer(*gl, programs),
          residents(*gl, programs, options),
          stream(*gl) {}

    /// What surrounds every call that uses OpenGL.
    template <class Work>
    Result<> call(const Work& work) {
        if (gl->abandoned()) return Error{"this renderer was abandoned with its context; create another"};
        batch_renderer.sweep();
        residents.sweep();
        Result<> result = guarded(work);
        statistics.shaders_compiled = programs.size();
        return result;
    }

    /// What surrounds every draw: `work` takes the pass.
    template <class Work>
    Result<> draw(const DrawOptions& draw_options, const Work& work) {
        return call([&]() -> Result<> {
            statistics = {};
            begun = false;
            stopwatch.lap();
            const glm::ivec2 viewport = draw_options.viewport ? *draw_options.viewport : viewport_size(*gl);
            if (viewport.x <= 0 || viewport.y <= 0) return {};  // A minimised window.
            const auto view = render::make_view(draw_options, viewport);
            if (!view) return view.error();

            std::optional<render::SavedDrawState> saved;
            if (options.restore_state) saved.emplace(*gl);
            const Encoding target =
                draw_options.target ? *draw_options.target : render::encoding_of_target(*gl);
            statistics.draw_time = stopwatch.lap();
            Result<> result = work(render::Pass{draw_options, *view, target});
            saved.reset();
            statistics.draw_time += stopwatch.lap();
            return result;
        });
    }

    /// Lets `fill` write straight into the stream buffer, and return how much of it.
    template <class Fill>
    Result<> upload(std::size_t size, const Fill& fill) {
        const auto memory = stream.map(size);
        if (!memory) return memory.error();
        if (memory->empty()) return {};
        statistics.upload_time += stopwatch.lap();
        const Result<std::size_t> filled = fill(*memory);
        statistics.uploaded_bytes += filled ? *filled : 0;
        Result<> intact = stream.unmap(filled ? *filled : 0);
        statistics.upload_time += stopwatch.lap();
        return filled ? intact : filled.error();
    }

    /// A batch that cannot be drawn does not stop the others: `result` keeps the first error.
    void draw_batch(const render::Pass& pass, const Batch& batch, const render::Feed& feed,
                    Result<>& result) {
        const std::uint32_t layer = batch.effect.spec().emitters[batch.emitter].layer;
        if (batch.count == 0 || (pass.options.layers >> layer & 1U) == 0) return;
        if (!std::exchange(begun, true)) batch_renderer.begin(pass);
        if (Result<> drawn = batch_renderer.draw_batch(pass, batch, feed); result) result = std::move(drawn);
        statistics.draw_calls = batch_renderer.draw_calls();
    }

    /// Uploads all that a CPU world's plan draws. The stream buffer gets the indices, and then the streams.
    Result<> upload(cpu::ListingBackend& backend, const DrawPlan& plan) {
        residents.choose(plan, lists);
        if (auto listed = simulating([&] -> Result<> {
                backend.list_draws(plan, lists);
                return {};
            });
            !listed)
            return listed;
        statistics.extract_time += stopwatch.lap();
        const auto sent = residents.upload(plan, lists);
        if (!sent) return sent.error();
        statistics.uploaded_bytes = *sent;

        const auto indices = std::as_bytes(lists.contents.used_indices());
        constexpr std::size_t alignment = BatchSource::alignment;
        const std::size_t streams_start = (indices.size() + alignment - 1) / alignment * alignment;
        return upload(streams_start + most_stream_bytes(plan, lists), [&](std::span<std::byte> memory) {
            std::ranges::copy(indices, memory.begin());
            statistics.upload_time += stopwatch.lap();
            return simulating([&] -> Result<std::size_t> {
                backend.extract_others(plan, lists, memory, streams_start, batches);
                statistics.extract_time += stopwatch.lap();
                std::size_t end = indices.size();
                for (const std::optional<Batch>& batch : batches)
                    end = std::max(end, batch ? end_of(*batch) : 0);
                return end;
            });
        });
    }

    Result<> draw_from_cpu(const World& world, const render::Pass& pass) {
        const auto planned =
            simulating([&] { return WorldAccess::plan_draws(world, pass.options.extraction()); });
        if (!planned) return planned.error();
        const DrawPlan& plan = **planned;
        Result<> result = upload(static_cast<cpu::ListingBackend&>(WorldAccess::backend(world)), plan);
        if (!result) return result;
        for (std::size_t index = 0; index < batches.size(); ++index) {
            const DrawPlan::Draw& draw = plan.draws[index];
            if (batches[index]) {
                draw_batch(pass, *batches[index], {stream.name()}, result);
            } else if (const cpu::DrawLists::Draw& listed = lists.draws[index]; listed.indices != 0) {
                Batch batch = plan.sources[draw.source].without_streams(listed.indices);
                batch.solid = draw.solid;
                draw_batch(pass, batch,
                           {.buffer = stream.name(),
                            .resident = &residents.feed(draw.source),
                            .first_index = listed.first_index * sizeof(std::uint32_t),
                            .block = listed.block},
                           result);
            }
        }
        return result;
    }

    Result<> draw_from_gpu(const World& world, const render::Pass& pass) {
        residents.idle();
        Result<> result = extract_on_gpu(world, gpu_batches, pass.options.extraction());
        if (!result) return result;
        statistics.extract_time = stopwatch.lap();
        for (const GpuBatch& each : gpu_batches)
            draw_batch(pass, each.batch, {each.buffer, each.command}, result);
        return result;
    }

    Result<> draw_extracted(std::span<const std::byte> data, std::span<const Batch> extracted,
                            const render::Pass& pass) {
        residents.idle();
        std::size_t end = 0;
        for (const Batch& batch : extracted) {
            if (!fits(batch, data.size()))
                return Error{
                    "a batch does not fit the instance data; both must come from one World::extract"};
            end = std::max(end, end_of(batch));
        }
        Result<> result = upload(end, [&](std::span<std::byte> memory) {
            std::memcpy(memory.data(), data.data(), end);
            return Result<std::size_t>(end);
        });
        if (!result) return result;
        for (const Batch& batch : extracted) draw_batch(pass, batch, {stream.name()}, result);
        return result;
    }

    std::unique_ptr<gl::Context> gl;
    RendererOptions options;
    render::Programs programs;
    render::BatchRenderer batch_renderer;
    render::ResidentSources residents;
    render::StreamBuffer stream;
    cpu::DrawLists lists;
    bool begun = false;  ///< This draw has set OpenGL's state.
    // Empty between draws, so that they keep no effect alive.
    std::vector<std::optional<Batch>> batches;  ///< By draw.
    std::vector<GpuBatch> gpu_batches;
    Stopwatch stopwatch;
    DrawStatistics statistics;
};

Result<Renderer> Renderer::create(const GlLoader& loader, const RendererOptions& options) {
    return guarded([&]() -> Result<Renderer> {
        auto context = gl::Context::load(loader, {3, 3}, "drawing");
        if (!context) return context.error();
        return Renderer(std::make_unique<State>(*std::move(context), options));
    });
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Result<> Renderer::prepare(const Effect& effect) {
    return state_->call([&] {
        state_->residents.prepare(effect);
        return state_->batch_renderer.prepare(effect.spec());
    });
}

Result<> Renderer::draw(const World& world, const DrawOptions& options) {
    Result<> drawn = state_->draw(options, [&](const render::Pass& pass) {
        return runs_on_gpu(world) ? state_->draw_from_gpu(world, pass) : state_->draw_from_cpu(world, pass);
    });
    state_->batches.clear();
    state_->gpu_batches.clear();
    return drawn;
}

Result<> Renderer::draw(std::span<const std::byte> data, std::span<const Batch> batches,
                        const DrawOptions& options) {
    return state_->draw(
        options, [&](const render::Pass& pass) { return state_->draw_extracted(data, batches, pass); });
}

Result<> Renderer::set_texture(std::string_view name, const HostTexture& texture) {
    return state_->call([&] { return state_->batch_renderer.set_texture(name, texture); });
}

const DrawStatistics& Renderer::statistics() const {
    return state_->statistics;
}

void Renderer::abandon() {
    state_->gl->abandon();
}

}  // namespace mote
