#include "render/traced_appearance.hpp"

#include <algorithm>
#include <cassert>

#include "gpu/trace_context.hpp"
#include "kernels/instance_data.hpp"
#include "render/programs.hpp"

namespace mote::render {
namespace {

using namespace kernels;
using L = gpu::TraceContext::Lanes;

/// It differs from the compute shaders' in that an instance has only the words that are read, since those
/// are uploaded for each view.
class VertexContext : public gpu::TraceContext {
public:
    template <class T>
    struct Record {
        VertexContext& ctx;

        template <class Field>
        auto operator[](Field T::* field) const {
            const T sample{};
            const std::uint32_t first = gpu::TracedRecord<T>::offset_in(sample, sample.*field);
            return read_bundle<Field, L>([&](std::uint32_t word) {
                return ctx.instance_word({std::same_as<T, EmitterParams>, first + word});
            });
        }
    };

    explicit VertexContext(const EmitterPlan& emitter) : TraceContext(emitter, false) {}

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): kernels are templates on the context.
    Record<InstanceRecord> instance() { return {*this}; }
    Record<EmitterParams> params() { return {*this}; }
    Word elapsed() { return input("elapsed"); }

    Word word(std::size_t index) {
        return call(Op::look_up, "column", Word(static_cast<std::uint32_t>(index)));
    }

    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

    std::vector<InstanceWord> instance_words;

private:
    Word instance_word(InstanceWord wanted) {
        const auto index =
            static_cast<std::uint32_t>(std::ranges::find(instance_words, wanted) - instance_words.begin());
        if (index == instance_words.size()) instance_words.push_back(wanted);
        return call(Op::look_up, "instance_word", row_of(word(column::owner)), Word(index));
    }
};

/// Fills the variables that stand for the attributes of one point; see attributes_of.
struct AttributeWriter {
    VertexContext& ctx;
    Batch::Kind kind;
    int shift = 0;

    template <StreamId Id>
    void put(std::uint32_t /*index*/, L x, L y, L z = 0.0f, L w = 0.0f) {
        for (std::uint32_t place = 0; const Attribute& attribute : attributes_of(kind)) {
            if (attribute.stream == Id && attribute.shift == shift)
                ctx.perform("set_attribute", Tracer::Word(place), x, y, z, w);
            ++place;
        }
    }
};

/// A segment sees its own two points, and where their neighbours are. At a trail's ends a point is its own
/// neighbour, which joins it to nothing.
void write_segment(VertexContext& ctx) {
    const Appearance<L> appearance = appearance_of(ctx);
    const Int<L> segment = as_int(ctx.input("this_segment"));
    const auto last = static_cast<std::int32_t>(ctx.plan.trail_points() - 1);
    for (const int shift : {-1, 0, 1, 2}) {
        AttributeWriter out{ctx, Batch::Kind::trails, shift};
        const auto [position, along] = trail_point(ctx, as_uint(clamp(segment + shift, 0, last)));
        if (shift == 0 || shift == 1) {
            write_trail_point(ctx, appearance, position, along, 0U, 0, out);
        } else {
            const Vec3<L> point = storage_to_world(ctx).point(position);
            out.put<position_stream>(0, point.x, point.y, point.z);
        }
    }
}

ColumnSet columns_read(const Graph& graph) {
    ColumnSet columns;
    const std::span<const Graph::Node> nodes = graph.nodes();
    const std::vector<bool> needed = graph.needed();
    for (std::size_t id = 0; id < nodes.size(); ++id) {
        if (!needed[id] || nodes[id].function != "column") continue;
        const Graph::Node& index = nodes[nodes[id].operands[0]];
        if (index.op != Graph::Op::constant) {
            columns.samples = true;
        } else {
            assert(index.bits < ColumnSet::most_named);
            columns.named |= std::uint64_t{1} << index.bits;
        }
    }
    return columns;
}

}  // namespace

TracedAppearance trace_appearance(const EmitterPlan& plan, Batch::Kind kind) {
    VertexContext ctx(plan);
    ctx.when(!is_gone(ctx), [&] {
        ctx.perform("set_shown");
        if (kind == Batch::Kind::trails) return write_segment(ctx);
        AttributeWriter out{ctx, kind};
        write_elements(ctx, kind, 0U, out);
    });
    return {to_glsl(ctx.graph(), Floats::plain), columns_read(ctx.graph()), std::move(ctx.instance_words)};
}

}  // namespace mote::render
