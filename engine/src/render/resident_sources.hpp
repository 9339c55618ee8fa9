#pragma once

#include <map>

#include <mote/gl.hpp>

#include "render/programs.hpp"
#include "render/resident_chunks.hpp"

namespace mote::render {

/// What the vertex shader of a resident source reads, besides its chunks.
struct ResidentFeed {
    void set_uniforms() const;

    gl::Uniforms* program = nullptr;
    const kernels::Values* values = nullptr;
    std::uint32_t per_particle = 1;  ///< Instances.
    // As in resident.glsl
    int chunks = 0, curves = 0, instances = 0, instance_words = 0, last_row = 0;
};

/// Chooses the sources of a CPU world that are drawn from their columns and not from streams, and keeps what
/// their shaders read up to date.
class ResidentSources {
public:
    ResidentSources(const gl::Context& gl, Programs& programs, const RendererOptions& options)
        : allowed_(options.restore_state || options.reset_unpacking),
          programs_(programs),
          chunks_(gl, options.restore_state) {}

    /// Forgets the effects that have gone.
    void sweep();
    void prepare(const Effect& effect);

    // One view takes these in turn, with cpu::list_draws between them.
    void choose(const DrawPlan& plan, cpu::DrawLists& lists);
    /// Returns the bytes that it sent.
    Result<std::size_t> upload(const DrawPlan& plan, const cpu::DrawLists& lists);

    /// Stands for a view in which nothing is resident, so that idle memory goes.
    void idle() { (void)chunks_.update({}, tables_); }

    const ResidentFeed& feed(std::uint32_t source) const { return feeds_[source]; }

private:
    struct Shader {
        gl::Uniforms* program =
            nullptr;  ///< Null if the driver refused it, which leaves the source to streams.
        std::vector<InstanceWord> instance_words;
    };

    /// Those of one emitter. They share its copies.
    struct Shaders {
        std::weak_ptr<const EffectSpec> effect;
        Shader particles, trails;
        ColumnSet columns;

        Shader& of(Batch::Kind kind) { return kind == Batch::Kind::trails ? trails : particles; }
    };

    /// An effect, an emitter, and the only part of a plan's structure that the effect does not settle:
    /// whether it has its own clock.
    using Key = std::tuple<const EffectSpec*, std::uint32_t, bool>;

    Shaders& shaders_of(const Effect& effect, std::uint32_t emitter, const kernels::EmitterPlan& plan);
    void append_instances(const BatchSource& source, const Shader& shader);

    bool allowed_;
    Programs& programs_;
    ResidentChunks chunks_;
    std::map<Key, Shaders> shaders_;

    // Of one view
    std::vector<std::pair<std::uint32_t, Shaders*>> chosen_;  ///< With the numbers of their sources.
    std::vector<ResidentFeed> feeds_;                         ///< By source.
    std::vector<ResidentChunks::Request> requests_;
    std::vector<std::uint32_t> tables_;
};

}  // namespace mote::render
