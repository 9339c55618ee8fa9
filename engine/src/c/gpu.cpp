#include "c/objects.hpp"

using namespace mote;
using namespace mote::c;

mote_gpu_options mote_default_gpu_options() {
    const GpuOptions options;
    return {options.restore_state, options.storage_block_size};
}

mote_result mote_world_create_on_gpu(mote_gl_loader loader, const mote_world_options* options,
                                     const mote_gpu_options* gpu_options, mote_world** world,
                                     mote_error* error) {
    return call(error, {{loader, "loader"}, {world, "world"}}, [&] {
        const mote_gpu_options given = gpu_options != nullptr ? *gpu_options : mote_default_gpu_options();
        return then(make_gpu_backend(loader, {given.restore_state, given.storage_block_size}),
                    [&](std::shared_ptr<Backend> backend) {
                        return create_world(options, std::move(backend), world);
                    });
    });
}

mote_result mote_world_abandon_gpu(mote_world* world, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { abandon_gpu(world->world); });
}

mote_result mote_get_gpu_counters(const mote_world* world, mote_gpu_counters* counters, mote_error* error) {
    return call(error, {{world, "world"}, {counters, "counters"}}, [&] {
        const GpuCounters c = gpu_counters(world->world);
        *counters = {c.dispatches, c.shaders_compiled, c.waits};
    });
}

mote_result mote_extract_on_gpu(mote_world* world, const mote_extract_options* options,
                                const mote_gpu_batch** batches, size_t* count, mote_error* error) {
    return call(error, {{world, "world"}, {batches, "batches"}, {count, "count"}}, [&] {
        const auto convert = [](const GpuBatch& b) {
            return mote_gpu_batch{to_c(b.batch), b.buffer, b.command};
        };
        Result<> result = extract_on_gpu(world->world, world->extracted_on_gpu, to_cpp(options));
        if (result) lend(world->extracted_on_gpu, convert, world->gpu_batches, batches, count);
        return result;
    });
}
