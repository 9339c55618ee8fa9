#include "render/resident_sources.hpp"

#include <cstring>

#include "effect/access.hpp"
#include "plan/make_plan.hpp"
#include "render/draw_state.hpp"

namespace mote::render {
namespace {

/// With fewer elements than this, and so many more for each instance, streams cost less than the calls and
/// the tables that would take their place.
constexpr std::size_t fewest_elements = 512;
constexpr std::size_t elements_per_instance = 4;
/// However long their trails, fewer would leave most of a copy's rows empty.
constexpr std::size_t fewest_particles = 128;

/// What a stepped particle changes in each step is as large as its streams, unless it has a trail.
bool may_be_resident(const kernels::EmitterPlan& plan) {
    return !plan.substeps || plan.columns.trail != 0;
}

/// Ribbons join particles in an order of their own, which streams bring side by side.
bool pays_to_be_resident(const BatchSource& source) {
    if (source.kind == Batch::Kind::ribbons || !may_be_resident(*source.plan)) return false;
    const std::size_t each = source.plan->columns.trail != 0 ? source.plan->trail_points() : 1;
    const std::size_t particles = source.pools->population(source.emitter);
    return particles >= fewest_particles &&
           each * particles >= fewest_elements + elements_per_instance * cpu::input_of(source).rows_in_use;
}

}  // namespace

void ResidentFeed::set_uniforms() const {
    std::array<glm::uvec4, value_vectors> words{};
    std::memcpy(static_cast<void*>(words.data()), values, sizeof *values);
    program->set("u_values", words);
    program->set("u_state", state_unit);
    program->set("u_per_particle", static_cast<int>(per_particle));
    program->set("u_chunks", chunks);
    program->set("u_curves", curves);
    program->set("u_instances", instances);
    program->set("u_instance_words", instance_words);
    program->set("u_last_row", last_row);
}

void ResidentSources::sweep() {
    std::erase_if(shaders_, [](const auto& entry) { return entry.second.effect.expired(); });
}

void ResidentSources::prepare(const Effect& effect) {
    if (!allowed_) return;
    for (std::uint32_t emitter = 0; const auto& plan : plan::make_plan(effect.spec()).emitters) {
        if (may_be_resident(plan)) shaders_of(effect, emitter, plan);
        ++emitter;
    }
}

ResidentSources::Shaders& ResidentSources::shaders_of(const Effect& effect, std::uint32_t emitter,
                                                      const kernels::EmitterPlan& plan) {
    const Key key{&effect.spec(), emitter, plan.own_clock};
    if (const auto found = shaders_.find(key); found != shaders_.end()) return found->second;
    Shaders shaders{EffectAccess::watch(effect)};
    for (const Batch::Kind kind : {Batch::Kind::particles, Batch::Kind::trails}) {
        if (!draws_kind(plan, kind)) continue;
        TracedAppearance traced = trace_appearance(plan, kind);
        const auto program = programs_.get(variant_of(effect.spec().emitters[emitter], kind), traced.glsl);
        shaders.of(kind) = {program ? *program : nullptr, std::move(traced.instance_words)};
        shaders.columns = shaders.columns | traced.columns;
    }
    return shaders_.emplace(key, std::move(shaders)).first->second;
}

void ResidentSources::choose(const DrawPlan& plan, cpu::DrawLists& lists) {
    lists.sources.assign(plan.sources.size(), {});
    chosen_.clear();
    std::size_t rows = 0;
    std::size_t words = 0;
    for (std::uint32_t index = 0; allowed_ && index < plan.sources.size(); ++index) {
        const DrawPlan::Source& source = plan.sources[index];
        if (source.draws == 0 || !pays_to_be_resident(source)) continue;
        Shaders& shaders = shaders_of(*source.effect, source.emitter, *source.plan);
        if (shaders.of(source.kind).program == nullptr) continue;
        const std::size_t chunks = cpu::most_chunks(source);
        const std::size_t own_rows = chunks * source.plan->columns.count;
        const std::size_t own_words =
            chunks * ResidentChunks::words_per_chunk + source.plan->curve_words +
            shaders.of(source.kind).instance_words.size() * cpu::input_of(source).rows_in_use;
        if (!chunks_.can_hold(rows + own_rows, words + own_words)) continue;
        rows += own_rows;
        words += own_words;
        lists.sources[index].resident = true;
        chosen_.emplace_back(index, &shaders);
    }
}

void ResidentSources::append_instances(const BatchSource& source, const Shader& shader) {
    const StepInput& input = cpu::input_of(source);
    const std::size_t stride = shader.instance_words.size();
    std::size_t first = tables_.size();
    tables_.resize(first + stride * input.rows_in_use);
    const auto copy_word = [&](const auto& records, std::uint32_t offset) {
        for (std::size_t row = 0; row < input.rows_in_use; ++row)
            tables_[first + row * stride] = lanes::gather(&records[row], offset);
    };
    for (const auto [of_params, offset] : shader.instance_words) {
        of_params ? copy_word(input.params[source.emitter], offset) : copy_word(input.rows, offset);
        ++first;
    }
}

Result<std::size_t> ResidentSources::upload(const DrawPlan& plan, const cpu::DrawLists& lists) {
    feeds_.resize(plan.sources.size());
    requests_.clear();
    tables_.clear();
    const auto next_word = [&] { return static_cast<int>(tables_.size()); };
    for (const auto [index, shaders] : chosen_) {
        const DrawPlan::Source& source = plan.sources[index];
        const cpu::DrawLists::Source& listed = lists.sources[index];
        if (listed.chunks == 0) continue;
        const StepInput& input = cpu::input_of(source);
        const Shader& shader = shaders->of(source.kind);
        ResidentFeed& feed =
            feeds_[index] = {.program = shader.program,
                             .values = &source.plan->values,
                             .per_particle = instances_per_particle(*source.plan, source.kind),
                             .chunks = next_word(),
                             .instance_words = static_cast<int>(shader.instance_words.size()),
                             .last_row = static_cast<int>(input.rows_in_use) - 1};
        requests_.push_back({lists.chunks_of(listed), source.plan, shaders->columns, input.step,
                             listed.sampled_since, tables_.size()});
        tables_.resize(tables_.size() + std::size_t{listed.chunks} * ResidentChunks::words_per_chunk);
        feed.curves = next_word();
        tables_.append_range(std::span(source.plan->tables).first(source.plan->curve_words));
        feed.instances = next_word();
        append_instances(source, shader);
    }
    return chunks_.update(requests_, tables_);
}

}  // namespace mote::render
