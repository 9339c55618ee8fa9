#include "render/batch_renderer.hpp"

#include <algorithm>
#include <cstddef>

#include <glm/geometric.hpp>

namespace mote::render {
namespace {

gl::Sampler make_sampler(const gl::Context& gl, GLint minify, GLint magnify, GLint wrap) {
    gl::Sampler sampler(gl);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minify);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, magnify);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
    return sampler;
}

void set_view(gl::Uniforms& program, const Pass& pass) {
    const View& view = pass.view;
    program.set("u_clip_from_world", view.clip_from_world);
    program.set("u_eye", view.eye);
    program.set("u_right", view.right);
    program.set("u_up", view.up);
    program.set("u_handedness", view.mirrored ? -1.0f : 1.0f);
    program.set("u_pixel", view.pixel);
    program.set("u_encode", pass.target == Encoding::plain);
}

void set_lighting(gl::Uniforms& program, const Light& light, float lighting) {
    const float length = glm::length(light.direction);
    program.set("u_lighting", lighting);
    program.set("u_light", length > 0 ? light.direction / length : glm::vec3(0));
    program.set("u_light_color", light.color);
    program.set("u_ambient", light.ambient);
}

void set_softness(gl::Uniforms& program, const Pass& pass, float softness) {
    program.set("u_softness", pass.options.depth_texture ? softness : 0.0f);
    program.set("u_depth", depth_unit);
    program.set("u_depth_samples", depth_samples_unit);
    program.set("u_depth_multisampled", pass.options.depth_multisampled);
    program.set("u_zero_to_one", pass.options.zero_to_one);
    program.set("u_distance_above", pass.view.distance_above);
    program.set("u_distance_below", pass.view.distance_below);
}

void set_texture_use(gl::Uniforms& program, const Emitter& emitter, const TextureUse& texture) {
    const Flipbook& flipbook = emitter.flipbook;
    program.set("u_cells", glm::vec2(flipbook.columns, flipbook.rows));
    program.set("u_cross_fade", flipbook.blend && flipbook.columns * flipbook.rows > 1);
    program.set("u_texture_straight", texture.straight && emitter.blend != Blend::premultiplied);
    program.set("u_straight_levels", texture.straight_levels);
    program.set("u_texture_encoded", texture.encoded);
    program.set("u_texture_bottom_up", texture.bottom_up);
}

}  // namespace

BatchRenderer::BatchRenderer(const gl::Context& gl)
    : gl_(gl),
      programs_(gl),
      assets_(gl),
      vertex_array_(gl),
      clamping_(make_sampler(gl, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE)),
      repeating_(make_sampler(gl, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT)),
      unfiltered_(make_sampler(gl, GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE)) {}

Result<> BatchRenderer::prepare(const EffectSpec& effect) {
    for (const Emitter& emitter : effect.emitters) {
        for (const auto& [kind, drawn] :
             {std::pair(Batch::Kind::particles,
                        kernels::traits_of(emitter.form).geometry != kernels::Geometry::none),
              std::pair(Batch::Kind::trails, emitter.trail.has_value()),
              std::pair(Batch::Kind::ribbons, emitter.ribbon.has_value())}) {
            if (!drawn) continue;
            if (const auto material = load(emitter, kind); !material) return material.error();
        }
    }
    return {};
}

Result<> BatchRenderer::set_texture(std::string_view name, const HostTexture& texture) {
    if (texture.texture == 0) {
        host_textures_.erase(std::string(name));
        return {};
    }
    const auto use = inspect_texture(gl_, texture);
    if (!use) return use.error();
    host_textures_.insert_or_assign(std::string(name), *use);
    return {};
}

Result<BatchRenderer::Material> BatchRenderer::load(const Emitter& emitter, Batch::Kind kind) {
    const ShaderVariant variant = variant_of(emitter, kind);
    const auto program = programs_.get(variant);
    if (!program) return program.error();
    Material material{.program = *program};

    if (variant.is_mesh()) {
        const auto mesh = assets_.mesh(emitter.mesh.data);
        if (!mesh) return mesh.error();
        material.mesh = *mesh;
    }
    if (variant.sprite == Sprite::smoke || variant.sprite == Sprite::flame) {
        const auto noise = assets_.noise();
        if (!noise) return noise.error();
        material.texture = {*noise, repeating_};
    } else if (!variant.sprite && emitter.host_texture.empty()) {
        const auto image = assets_.image(emitter.texture.data, emitter.blend == Blend::premultiplied);
        if (!image) return image.error();
        material.texture = {.texture = (*image)->texture, .sampler = material.mesh ? repeating_ : clamping_};
    }
    return material;
}

void BatchRenderer::begin(const Pass& pass) {
    const DrawOptions& options = pass.options;
    begin_drawing(gl_, options, pass.target, pass.view.mirrored);
    gl_.BindVertexArray(vertex_array_);
    if (options.depth_multisampled) {
        bind_texture(gl_, depth_samples_unit, GL_TEXTURE_2D_MULTISAMPLE, options.depth_texture, unfiltered_);
    } else {
        bind_texture(gl_, depth_unit, GL_TEXTURE_2D, options.depth_texture, unfiltered_);
    }
}

void BatchRenderer::bind_streams(const Batch& batch, GLuint buffer, const GpuMesh* mesh) {
    GLuint location = 0;
    const auto feed = [&](GLint count, GLenum type, GLsizei stride, std::size_t offset, GLuint divisor = 1) {
        gl_.EnableVertexAttribArray(location);
        gl_.VertexAttribPointer(location, count, type, GL_FALSE, stride, gl::buffer_offset(offset));
        gl_.VertexAttribDivisor(location++, divisor);
    };

    gl_.BindBuffer(GL_ARRAY_BUFFER, buffer);
    for (const Attribute& attribute : attributes_of(batch.kind)) {
        // A stream that is left out is fed the positions, which the shader ignores. A disabled attribute
        // would take whatever value the host last gave it.
        const kernels::StreamFormat& format = kernels::streams[attribute.stream];
        feed(static_cast<GLint>(format.components), format.halves ? GL_HALF_FLOAT : GL_FLOAT, 0,
             format.start(batch).value_or(batch.positions) + attribute.shift * format.bytes());
    }
    if (mesh) {
        using Vertex = GpuMesh::Vertex;
        gl_.BindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
        feed(3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position), 0);
        feed(3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal), 0);
        feed(2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, uv), 0);
    }
    for (GLuint unused = location; unused < enabled_attributes_; ++unused)
        gl_.DisableVertexAttribArray(unused);
    enabled_attributes_ = location;
}

Result<> BatchRenderer::draw_batch(const Pass& pass, const Batch& batch, GLuint buffer,
                                   std::optional<std::size_t> command) {
    const Emitter& emitter = batch.effect.spec().emitters[batch.emitter];
    auto material = load(emitter, batch.kind);
    if (!material) return material.error();
    if (!emitter.host_texture.empty()) {
        const auto found = host_textures_.find(emitter.host_texture);
        if (found == host_textures_.end()) {
            return Error{"no texture is named \"" + emitter.host_texture +
                         "\"; give it to Renderer::set_texture before drawing"};
        }
        material->texture = found->second;
    }
    const GpuMesh* mesh = material->mesh;

    gl::Uniforms& program = *material->program;
    program.use();
    set_view(program, pass);
    program.set("u_has_spin", batch.spins.has_value());
    program.set("u_premultiplied", emitter.blend == Blend::premultiplied);
    program.set("u_opacity", emitter.blend == Blend::additive ? 0.0f : 1.0f);
    if (emitter.lighting > 0) set_lighting(program, pass.options.light, emitter.lighting);
    if (emitter.softness > 0) set_softness(program, pass, emitter.softness);
    if (mesh) program.set("u_mesh_width", mesh->width);
    if (material->texture.texture) {
        set_texture_use(program, emitter, material->texture);
        bind_texture(gl_, sprite_unit, GL_TEXTURE_2D, material->texture.texture, material->texture.sampler);
    }

    set_blend(gl_, emitter.blend);
    set_enabled(gl_, GL_CULL_FACE, mesh && mesh->closed);
    // Solid meshes cut into each other and hide their own folds, which no sorting can get right.
    gl_.DepthMask(batch.solid);
    bind_streams(batch, buffer, mesh);

    const GLenum mode = mesh ? GL_TRIANGLES : GL_TRIANGLE_STRIP;
    if (command) {
        gl_.BindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
        gl_.DrawArraysIndirect(mode, gl::buffer_offset(*command));
    } else {
        const std::uint32_t instances = batch.kind == Batch::Kind::particles ? batch.count : batch.count - 1;
        gl_.DrawArraysInstanced(mode, 0, mesh ? mesh->count : 4, static_cast<GLsizei>(instances));
    }
    return {};
}

}  // namespace mote::render
