#include <algorithm>
#include <chrono>
#include <cstring>
#include <vector>

#include <mote/gl.hpp>

#include "guarded.hpp"
#include "kernels/streams.hpp"
#include "render/batch_renderer.hpp"
#include "render/draw_state.hpp"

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

/// Where the batches' data end.
std::size_t end_of(std::span<const Batch> batches) {
    std::size_t end = 0;
    for (const Batch& batch : batches) {
        const std::size_t elements =
            std::size_t{batch.count} + (batch.kind == Batch::Kind::particles ? 0 : 1);
        for (const kernels::StreamFormat& format : kernels::streams) {
            if (const auto start = format.start(batch))
                end = std::max(end, *start + elements * format.bytes());
        }
    }
    return end;
}

/// A batch, and where it is.
struct Placed {
    const Batch& batch;
    GLuint buffer;
    std::optional<std::size_t> command;
};

/// The stream buffer goes when so many draws in a row have needed less than a quarter of it.
constexpr int patience = 600;

}  // namespace

struct Renderer::State {
    State(std::unique_ptr<gl::Context> context, const RendererOptions& chosen)
        : gl(std::move(context)), options(chosen), batch_renderer(*gl), stream(*gl) {}

    /// What surrounds every call that uses OpenGL.
    template <class Work>
    Result<> call(const Work& work) {
        if (gl->abandoned()) return Error{"this renderer was abandoned with its context; create another"};
        batch_renderer.sweep();
        Result<> result = guarded(work);
        statistics.shaders_compiled = batch_renderer.shaders_compiled();
        return result;
    }

    /// What surrounds every draw: `work` takes the pass.
    template <class Work>
    Result<> draw(const DrawOptions& draw_options, const Work& work) {
        return call([&]() -> Result<> {
            statistics = {};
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

    void note_need(std::size_t size) {
        small_draws = size < capacity / 4 && capacity > (1 << 20) ? small_draws + 1 : 0;
        if (small_draws < patience) return;
        stream = gl::Buffer(*gl);
        capacity = 0;
    }

    /// Lets `fill` write straight into the stream buffer, and return how much of it. The driver gives it
    /// fresh memory whenever the GPU is still reading the last frame's.
    template <class Fill>
    Result<> upload(std::size_t size, const Fill& fill) {
        note_need(size);
        gl->BindBuffer(GL_ARRAY_BUFFER, stream);
        if (size > capacity) {
            capacity = 0;
            const std::size_t roomy = size + size / 4;
            if (auto grown = gl::allocate(*gl, GL_ARRAY_BUFFER, roomy, GL_STREAM_DRAW); !grown) return grown;
            capacity = roomy;
        }
        void* memory =
            gl->MapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(size),
                               GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
        if (!memory) return Error{"the GPU has no room for the instance data", Error::Kind::out_of_memory};
        statistics.upload_time = stopwatch.lap();
        const Result<std::size_t> filled = fill(std::span(static_cast<std::byte*>(memory), size));
        statistics.uploaded_bytes = filled ? *filled : 0;
        gl->FlushMappedBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(statistics.uploaded_bytes));
        const bool intact = gl->UnmapBuffer(GL_ARRAY_BUFFER);
        statistics.upload_time += stopwatch.lap();

        if (!intact) return Error{"the driver lost this frame's instance data", Error::Kind::io};
        return filled ? Result<>() : filled.error();
    }

    /// Draws all that it can, and returns the first error. `each` makes a Placed of an element.
    template <class Batches, class Each>
    Result<> draw_all(const render::Pass& pass, const Batches& all, Each each) {
        Result<> result;
        bool begun = false;
        for (const auto& element : all) {
            const auto [batch, buffer, command] = each(element);
            const std::uint32_t layer = batch.effect.spec().emitters[batch.emitter].layer;
            if (batch.count == 0 || (pass.options.layers >> layer & 1U) == 0) continue;
            if (!std::exchange(begun, true)) batch_renderer.begin(pass);
            if (Result<> drawn = batch_renderer.draw_batch(pass, batch, buffer, command); result)
                result = std::move(drawn);
            statistics.draw_calls = batch_renderer.draw_calls();
        }
        return result;
    }

    Result<> draw_streamed(const render::Pass& pass, std::span<const Batch> streamed) {
        return draw_all(pass, streamed, [&](const Batch& batch) { return Placed{batch, stream, {}}; });
    }

    Result<> draw_from_cpu(const World& world, const render::Pass& pass) {
        const std::size_t size = world.instance_data_size(pass.options.layers);
        if (size == 0) {
            note_need(0);
            return {};
        }
        const Result<> uploaded = upload(size, [&](std::span<std::byte> memory) -> Result<std::size_t> {
            const Result<> extracted = world.extract(memory, batches, pass.options.extraction());
            statistics.extract_time = stopwatch.lap();
            if (!extracted) return extracted.error();
            return end_of(batches);
        });
        return uploaded ? draw_streamed(pass, batches) : uploaded;
    }

    Result<> draw_from_gpu(const World& world, const render::Pass& pass) {
        if (auto extracted = extract_on_gpu(world, gpu_batches, pass.options.extraction()); !extracted) {
            return extracted;
        }
        statistics.extract_time = stopwatch.lap();
        return draw_all(pass, gpu_batches,
                        [](const GpuBatch& each) { return Placed{each.batch, each.buffer, each.command}; });
    }

    std::unique_ptr<gl::Context> gl;
    RendererOptions options;
    render::BatchRenderer batch_renderer;
    gl::Buffer stream;
    std::size_t capacity = 0;
    int small_draws = 0;
    // Empty between draws, so that they keep no effect alive.
    std::vector<Batch> batches;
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
    return state_->call([&] { return state_->batch_renderer.prepare(effect.spec()); });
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
    return state_->draw(options, [&](const render::Pass& pass) -> Result<> {
        if (!std::ranges::all_of(batches, [&](const Batch& batch) { return fits(batch, data.size()); })) {
            return Error{"a batch does not fit the instance data; both must come from one World::extract"};
        }
        data = data.first(end_of(batches));
        if (data.empty()) return {};
        const Result<> uploaded = state_->upload(data.size(), [&](std::span<std::byte> memory) {
            std::memcpy(memory.data(), data.data(), data.size());
            return Result<std::size_t>(data.size());
        });
        return uploaded ? state_->draw_streamed(pass, batches) : uploaded;
    });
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
