#include "render/batch_renderer.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include <glm/geometric.hpp>

#include "effect/unicode.hpp"

namespace mote::render {
namespace {

/// From this alpha on, a part of a mesh hides what is behind it.
constexpr float opaque = 0.98f;

void set_view(gl::Uniforms& program, const Pass& pass, const std::optional<Axes>& axes) {
    const View& view = pass.view;
    program.set("u_clip_from_world", view.clip_from_world);
    program.set("u_eye", view.eye);
    const PictureAxes picture = picture_axes(view, axes);
    program.set("u_right", picture.right);
    program.set("u_up", picture.up);
    program.set("u_handedness", picture.clockwise ? -1.0f : 1.0f);
    program.set("u_mirrors_pictures", picture.follow_instances);
    program.set("u_viewport", view.viewport);
    program.set("u_pixel", view.pixel);
    program.set("u_encode", pass.target == Encoding::plain);
}

void set_lighting(gl::Uniforms& program, Light light, float lighting, const std::optional<Axes>& axes) {
    if (axes && light.direction == Light().direction)
        light.direction =
            axes->right * light.direction.x + axes->up * light.direction.y + axes->back * light.direction.z;
    const float length = glm::length(light.direction);
    program.set("u_lighting", lighting);
    program.set("u_light", length > 0 ? light.direction / length : glm::vec3(0));
    program.set("u_light_color", light.color);
    program.set("u_ambient", light.ambient);
}

void set_softness(gl::Uniforms& program, const Pass& pass, float softness) {
    program.set("u_softness", pass.options.depth_texture ? softness : 0.0f);
    program.set("u_depth", pass.options.depth_multisampled ? unread_unit : depth_unit);
    program.set("u_depth_samples", pass.options.depth_multisampled ? depth_unit : unread_unit);
    program.set("u_depth_multisampled", pass.options.depth_multisampled);
    program.set("u_zero_to_one", pass.options.zero_to_one);
    program.set("u_distance_above", pass.view.distance_above);
    program.set("u_distance_below", pass.view.distance_below);
}

glm::ivec2 cells_of(const Emitter& emitter) {
    return {emitter.flipbook.columns, emitter.flipbook.rows};
}

/// The last level of the mipmaps at which the cells still start at whole texels.
float last_level(glm::ivec2 size, glm::ivec2 cells) {
    int last = std::bit_width(static_cast<unsigned>(std::max({size.x, size.y, 1}))) - 1;
    for (const int axis : {0, 1}) {
        if (cells[axis] == 1) continue;
        last = size[axis] % cells[axis] == 0
                   ? std::min(last, std::countr_zero(static_cast<unsigned>(size[axis] / cells[axis])))
                   : 0;
    }
    return static_cast<float>(last);
}

/// Of a quad: the width and height of its picture, as shares of the longer.
glm::vec2 proportions_of(const Emitter& emitter, const TextureUse& texture) {
    const bool has_picture = emitter.texture.data || !emitter.host_texture.empty();
    if (!has_picture || emitter.form == Form::stretched) return glm::vec2(1);
    const glm::vec2 cell =
        glm::vec2(glm::max(texture.size, 1)) / glm::vec2(cells_of(emitter)) * texture.cell_use;
    return cell / std::max(cell.x, cell.y);
}

void set_texture_use(gl::Uniforms& program, const Emitter& emitter, const TextureUse& texture) {
    const Flipbook& flipbook = emitter.flipbook;
    program.set("u_cells", glm::vec2(cells_of(emitter)));
    program.set("u_cell_use", texture.cell_use);
    program.set("u_last_level", last_level(texture.size, cells_of(emitter)));
    program.set("u_cross_fade", flipbook.blend && flipbook.columns * flipbook.rows > 1);
    program.set("u_texture_straight", texture.straight && emitter.blend != Blend::premultiplied);
    program.set("u_straight_levels", texture.straight_levels);
    program.set("u_texture_encoded", texture.encoded);
    program.set("u_texture_bottom_up", texture.bottom_up);
}

GLsizei instances_of(const Batch& batch, const Feed& feed) {
    if (feed.resident) return static_cast<GLsizei>(batch.count * feed.block * feed.resident->per_particle);
    return static_cast<GLsizei>(batch.kind == Batch::Kind::particles ? batch.count : batch.count - 1);
}

}  // namespace

BatchRenderer::BatchRenderer(const gl::Context& gl, Programs& programs)
    : gl_(gl),
      programs_(programs),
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
            const ShaderVariant variant = variant_of(emitter, kind);
            if (const auto program = programs_.get(variant); !program) return program.error();
            if (const auto material = load(emitter, variant); !material) return material.error();
        }
    }
    return {};
}

Result<> BatchRenderer::set_texture(std::string_view name, const HostTexture& texture) {
    if (texture.texture == 0) {
        host_textures_.erase(composed(std::string(name)));
        return {};
    }
    const auto use = inspect_texture(gl_, texture);
    if (!use) return use.error();
    host_textures_.insert_or_assign(composed(std::string(name)), *use);
    return {};
}

Result<BatchRenderer::Material> BatchRenderer::load(const Emitter& emitter, const ShaderVariant& variant) {
    Material material;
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
        const auto image =
            assets_.image(emitter.texture.data, emitter.blend == Blend::premultiplied, cells_of(emitter));
        if (!image) return image.error();
        material.texture = {.texture = (*image)->texture,
                            .sampler = material.mesh ? repeating_ : clamping_,
                            .size = (*image)->size,
                            .cell_use = (*image)->cell_use};
    }
    return material;
}

void BatchRenderer::begin(const Pass& pass) {
    const DrawOptions& options = pass.options;
    draw_calls_ = 0;
    begin_drawing(gl_, options, pass.target, pass.view);
    gl_.BindVertexArray(vertex_array_);
    bind_texture(gl_, depth_unit, options.depth_multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                 options.depth_texture, unfiltered_);
}

void BatchRenderer::bind_attributes(const Batch& batch, const Feed& feed, const GpuMesh* mesh) {
    GLuint location = 0;
    const auto enable = [&](GLuint divisor) {
        if (location >= enabled_attributes_) gl_.EnableVertexAttribArray(location);
        gl_.VertexAttribDivisor(location, divisor);
        return location++;
    };
    const auto bind = [&](GLint count, GLenum type, GLsizei stride, std::size_t offset, GLuint divisor = 1) {
        gl_.VertexAttribPointer(enable(divisor), count, type, GL_FALSE, stride, gl::buffer_offset(offset));
    };

    gl_.BindBuffer(GL_ARRAY_BUFFER, feed.buffer);
    if (feed.resident) {
        gl_.VertexAttribIPointer(enable(feed.block * feed.resident->per_particle), 1, GL_UNSIGNED_INT, 0,
                                 gl::buffer_offset(feed.first_index));
    } else {
        for (const Attribute& attribute : attributes_of(batch.kind)) {
            // A stream that is left out is fed the positions, which the shader ignores. A disabled attribute
            // would take whatever value the host last gave it.
            const kernels::StreamFormat& format = kernels::streams[attribute.stream];
            bind(static_cast<GLint>(format.components), format.halves ? GL_HALF_FLOAT : GL_FLOAT, 0,
                 format.start(batch).value_or(batch.positions) + attribute.shift * format.bytes());
        }
    }
    if (mesh) {
        using Vertex = GpuMesh::Vertex;
        gl_.BindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
        bind(3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position), 0);
        bind(3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal), 0);
        bind(2, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, uv), 0);
    }
    for (GLuint unused = location; unused < enabled_attributes_; ++unused)
        gl_.DisableVertexAttribArray(unused);
    enabled_attributes_ = location;
}

Result<> BatchRenderer::draw_batch(const Pass& pass, const Batch& batch, const Feed& feed) {
    const Emitter& emitter = batch.effect.spec().emitters[batch.emitter];
    const ShaderVariant variant = variant_of(emitter, batch.kind);
    const auto found_program = feed.resident ? feed.resident->program : programs_.get(variant);
    if (!found_program) return found_program.error();
    auto material = load(emitter, variant);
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

    gl::Uniforms& program = **found_program;
    program.use();
    set_view(program, pass, batch.world_axes);
    if (feed.resident) {
        feed.resident->set_uniforms();
        program.set("u_block", static_cast<int>(feed.block));
    }
    program.set("u_has_spin", feed.resident || batch.spins);
    program.set("u_premultiplied", emitter.blend == Blend::premultiplied);
    program.set("u_opacity", emitter.blend == Blend::additive ? 0.0f : 1.0f);
    if (emitter.lighting > 0) set_lighting(program, pass.options.light, emitter.lighting, batch.world_axes);
    if (emitter.softness > 0)
        set_softness(program, pass, emitter.softness * batch.world_axes.value_or(Axes()).metre);
    if (mesh) {
        program.set("u_mesh_width", mesh->width);
        program.set("u_tiles", mesh->tiles);
        program.set("u_hides_backs", mesh->closed && batch.mirrors);
    } else {
        program.set("u_proportions", proportions_of(emitter, material->texture));
    }
    if (material->texture.texture) {
        set_texture_use(program, emitter, material->texture);
        bind_texture(gl_, sprite_unit, GL_TEXTURE_2D, material->texture.texture, material->texture.sampler);
    }

    set_blend(gl_, emitter.blend);
    set_enabled(gl_, GL_CULL_FACE, mesh && mesh->closed && !batch.mirrors);
    bind_attributes(batch, feed, mesh);

    const auto draw = [&](bool writes_depth, glm::vec2 alphas) {
        gl_.DepthMask(writes_depth);
        if (mesh) program.set("u_alphas", alphas);
        const GLenum mode = mesh ? GL_TRIANGLES : GL_TRIANGLE_STRIP;
        if (feed.command) {
            gl_.BindBuffer(GL_DRAW_INDIRECT_BUFFER, feed.buffer);
            gl_.DrawArraysIndirect(mode, gl::buffer_offset(*feed.command));
        } else {
            gl_.DrawArraysInstanced(mode, 0, mesh ? mesh->count : 4, instances_of(batch, feed));
        }
        ++draw_calls_;
    };
    // Meshes cut into each other and hide their own folds, which no sorting can get right. So their opaque
    // parts write depth, and go before the rest.
    const bool partly_solid =
        mesh && !batch.solid && emitter.blend == Blend::alpha && pass.options.depth_test;
    if (partly_solid) draw(true, {opaque, 2});
    draw(batch.solid, {0, partly_solid ? opaque : 2});
    return {};
}

}  // namespace mote::render
