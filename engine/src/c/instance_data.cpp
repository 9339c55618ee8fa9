#include <glm/gtc/type_ptr.hpp>

#include "c/objects.hpp"

static_assert(MOTE_FORM_NONE == static_cast<int>(mote::Form::none));
static_assert(MOTE_BLEND_MULTIPLY == static_cast<int>(mote::Blend::multiply));
static_assert(MOTE_SPRITE_SQUARE == static_cast<int>(mote::Sprite::square));
static_assert(MOTE_BATCH_RIBBONS == static_cast<int>(mote::Batch::Kind::ribbons));

namespace mote::c {
namespace {

template <class Vector>
const float* floats_of(const std::vector<Vector>& vectors) {
    return vectors.empty() ? nullptr : glm::value_ptr(vectors.front());
}

mote_look look_of(const Emitter& emitter) {
    mote_look look{.form = static_cast<mote_form>(emitter.form),
                   .blend = static_cast<mote_blend>(emitter.blend),
                   .sprite = static_cast<mote_sprite>(emitter.sprite),
                   .host_texture = emitter.host_texture.c_str(),
                   .flipbook_columns = emitter.flipbook.columns,
                   .flipbook_rows = emitter.flipbook.rows,
                   .flipbook_blend = emitter.flipbook.blend,
                   .lighting = emitter.lighting,
                   .softness = emitter.softness,
                   .layer = emitter.layer};
    if (const auto& image = emitter.texture.data)
        look.texture = {image->width, image->height, image->rgba.data()};
    if (const auto& mesh = emitter.mesh.data) {
        look.mesh = {mesh->positions.size(), floats_of(mesh->positions), floats_of(mesh->normals),
                     floats_of(mesh->uvs)};
    }
    return look;
}

}  // namespace

Camera to_cpp(const mote_camera& camera) {
    return {glm::make_mat4(camera.view), glm::make_mat4(camera.projection), camera.reversed_z};
}

ExtractOptions to_cpp(const mote_extract_options* options) {
    if (options == nullptr) return {};
    return {.camera = options->camera != nullptr ? std::optional(to_cpp(*options->camera)) : std::nullopt,
            .layers = options->layers,
            .cull = options->cull,
            .views = options->views};
}

mote_batch to_c(const Batch& batch) {
    const EffectSpec& spec = batch.effect.spec();
    return {.effect_id = reinterpret_cast<std::uintptr_t>(&spec),
            .emitter = batch.emitter,
            .kind = static_cast<mote_batch_kind>(batch.kind),
            .count = batch.count,
            .positions = batch.positions,
            .colors = batch.colors,
            .spins = batch.spins.value_or(MOTE_NO_STREAM),
            .axes = batch.axes.value_or(MOTE_NO_STREAM),
            .look = look_of(spec.emitters[batch.emitter]),
            .solid = batch.solid,
            .orientations = batch.orientations.value_or(MOTE_NO_STREAM),
            .mirrors = batch.mirrors};
}

}  // namespace mote::c

using namespace mote;
using namespace mote::c;

mote_extract_options mote_default_extract_options() {
    const ExtractOptions options;
    return {nullptr, options.layers, options.cull, options.views};
}

mote_result mote_find_visible(mote_world* world, const mote_extract_options* view,
                              const mote_instance** instances, size_t* count, mote_error* error) {
    return call(error, {{world, "world"}, {instances, "instances"}, {count, "count"}}, [&] {
        const auto convert = [](Instance instance) {
            return mote_instance{instance.index, instance.generation};
        };
        Result<> result = world->world.find_visible(to_cpp(view), world->found_visible);
        if (result) lend(world->found_visible, convert, world->visible, instances, count);
        return result;
    });
}

mote_result mote_instance_data_size(const mote_world* world, uint32_t layers, size_t* size,
                                    mote_error* error) {
    return call(error, {{world, "world"}, {size, "size"}},
                [&] { *size = world->world.instance_data_size(layers); });
}

mote_result mote_extract(mote_world* world, const mote_extract_options* options, void* memory, size_t size,
                         const mote_batch** batches, size_t* count, mote_error* error) {
    const auto extract = [&] {
        const auto convert = [](const Batch& batch) { return to_c(batch); };
        const std::span data(static_cast<std::byte*>(memory), size);
        Result<> result = world->world.extract(data, world->extracted, to_cpp(options));
        if (result) lend(world->extracted, convert, world->batches, batches, count);
        return result;
    };
    return call(error, {{world, "world"}, {memory, size, "memory"}, {batches, "batches"}, {count, "count"}},
                extract);
}
