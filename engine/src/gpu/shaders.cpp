#include "gpu/shaders.hpp"

#include "embedded/compute.hpp"
#include "gpu/trace_context.hpp"
#include "kernels/advance.hpp"
#include "kernels/birth.hpp"
#include "kernels/routing.hpp"

namespace mote::gpu {
namespace {

namespace files = embedded::compute;
using L = TraceContext::Lanes;
using Word = Tracer::Word;

Batch::Kind kind_of(Kernel kernel) {
    if (kernel == Kernel::trails) return Batch::Kind::trails;
    return kernel == Kernel::ribbons || kernel == Kernel::ribbon_keys ? Batch::Kind::ribbons
                                                                      : Batch::Kind::particles;
}

struct StreamWriter {
    TraceContext& ctx;

    template <StreamId Id>
    void put(std::uint32_t index, L x, L y) {
        static_assert(streams[Id].components == 2 && !streams[Id].halves);
        write<Id>("put_2_words", index, as_uint(x), as_uint(y));
    }

    template <StreamId Id>
    void put(std::uint32_t index, L x, L y, L z, L w) {
        static_assert(streams[Id].components == 4);
        if constexpr (streams[Id].halves) {
            write<Id>("put_2_words", index, pack_halves(x, y), pack_halves(z, w));
        } else {
            write<Id>("put_4_words", index, as_uint(x), as_uint(y), as_uint(z), as_uint(w));
        }
    }

    template <StreamId Id, class... Words>
    void write(std::string_view function, std::uint32_t index, Words... words) {
        ctx.perform(function, Word(std::uint32_t{Id}), Word(index), words...);
    }
};

/// A T from the words that the dispatch was given.
template <class T>
auto given(TraceContext& ctx, std::uint32_t first = 0) {
    return ctx.record_in<T>("given").template at<T>(first);
}

// For the kernels that are given ViewArguments

Word view_argument(TraceContext& ctx, std::size_t offset) {
    return given<std::uint32_t>(ctx, static_cast<std::uint32_t>(offset / sizeof(std::uint32_t)));
}

Vec3<L> forward(TraceContext& ctx) {
    return ctx.record_in<Vec3<float>>("plan_word").at<Vec3<float>>(0);
}

/// The bounds kernel too is given the number of sites first.
Word clump(TraceContext& ctx) {
    return clump_of(ctx.word(column::owner), view_argument(ctx, offsetof(ViewArguments, sites)));
}

TracedRecord<Route> route(TraceContext& ctx) {
    // After a step that failed, a particle may be of a row that has gone out of use. It takes the spare
    // route.
    const Word index = min(clump(ctx), view_argument(ctx, offsetof(ViewArguments, clumps)));
    return ctx.record_in<Route>(
        "plan_word", view_argument(ctx, offsetof(ViewArguments, routes)) + index * words_in<Route>);
}

/// Runs the kernel on the context, and returns the shader that calls it.
std::string_view trace(Kernel kernel, TraceContext& ctx) {
    const auto plane = [&](std::uint32_t index) {
        return ctx.record_in<ViewData>("plan_word").at<Vec4<float>>(words_in<Vec3<float>> + 4 * index);
    };
    switch (kernel) {
    case Kernel::birth: {
        const auto spawn = ctx.record_in<Spawn<float>>("spawn_word");
        init_particle(ctx, spawn, identify(ctx, spawn, ctx.input("birth_number")));
        return files::birth_comp;
    }
    case Kernel::advance:
    case Kernel::advance_among_host_fields: {
        const StepEntry<L> entry = enter_step(ctx, given<std::uint32_t>(ctx) != 0U);
        const Mask<L> gone = advance(ctx, entry);
        ctx.when(gone, [&] { ctx.perform("retire", row_of(ctx.word(column::owner))); });
        return files::advance_comp;
    }
    case Kernel::rebase: rebase(ctx); return files::visit_comp;
    case Kernel::translate: translate(ctx, given<Vec3<float>>(ctx)); return files::visit_comp;
    case Kernel::measure: {
        const Extent<L> extent = extent_of(ctx);
        const auto ordered = [](Vec3<L> v) {
            return std::array{ordered_word(v.x), ordered_word(v.y), ordered_word(v.z)};
        };
        Word word = row_of(ctx.word(column::owner)) * words_in<Extent<float>>;
        // The low corner is negated, so that both grow from a cleared buffer.
        for (const Vec3<L>& corner : {-extent.low, extent.high}) {
            for (const Word& value : ordered(corner))
                ctx.perform("raise_output", std::exchange(word, word + 1U), value);
        }
        return files::visit_comp;
    }
    case Kernel::bound: {
        ClumpBounds<L> bounds = bounds_now(ctx);
        Word word = given<std::uint32_t>(ctx, 1) + clump(ctx) * words_in<ClumpBounds<float>>;
        for_each_value(
            [&](L value) {
                ctx.perform("raise_output", std::exchange(word, word + 1U), ordered_word(value));
            },
            bounds);
        return files::visit_comp;
    }
    case Kernel::cull:
        ctx.when(is_in_view(ctx, bounds_now(ctx), plane), [&] { ctx.perform("set_seen"); });
        return files::cull_comp;
    case Kernel::route: {
        const auto cut = [&](Word index) {
            return ctx.record_in<Cut>(
                "plan_word", view_argument(ctx, offsetof(ViewArguments, cuts)) + index * words_in<Cut>);
        };
        const auto own = route(ctx);
        const auto target_at = [&](auto depth) { return search_cuts(ctx, own, cut, depth); };
        ctx.perform("set_target", target_of(ctx, own, target_at, forward(ctx), plane));
        return files::route_comp;
    }
    case Kernel::read_particles:
        ctx.write("set_output", ctx.input("slot_in_window") * words_in<ParticleRecord<float>>,
                  record_of(ctx));
        return files::visit_comp;
    case Kernel::depth_keys:
    case Kernel::ribbon_keys: {
        const auto key = sort_key(ctx, kind_of(kernel), forward(ctx), route(ctx)[&Route::bias]);
        ctx.perform("put_key", key[0], key[1], key[2], key[3]);
        return files::keys_comp;
    }
    case Kernel::particles:
    case Kernel::trails:
    case Kernel::ribbons: {
        StreamWriter out{ctx};
        write_elements(ctx, kind_of(kernel), ctx.input("this_slot"), out);
        return files::elements_comp;
    }
    case Kernel::count: break;
    }
    std::unreachable();
}

std::string preamble() {
    return "#version 430 core\n" + layout_definitions() + std::string(files::counters_glsl);
}

}  // namespace

Kernel keys_kernel(Batch::Kind kind) {
    return kind == Batch::Kind::ribbons ? Kernel::ribbon_keys : Kernel::depth_keys;
}

Kernel elements_kernel(Batch::Kind kind) {
    if (kind == Batch::Kind::particles) return Kernel::particles;
    return kind == Batch::Kind::trails ? Kernel::trails : Kernel::ribbons;
}

bool uses(const EmitterPlan& plan, Kernel kernel) {
    if (kernel == Kernel::rebase) return !plan.substeps;
    if (kernel == Kernel::translate) return !plan.local;
    if (kernel == Kernel::depth_keys) return plan.sorted;
    return kernel < Kernel::depth_keys || draws_kind(plan, kind_of(kernel));
}

std::string source_of(Kernel kernel, const EmitterPlan& plan) {
    TraceContext ctx(plan, kernel == Kernel::advance_among_host_fields);
    const std::string_view shell = trace(kernel, ctx);
    return preamble()
        .append("#define COLUMNS " + std::to_string(plan.columns.count) + "u\n")
        .append(files::kernel_glsl)
        .append(kernel <= Kernel::advance_among_host_fields ? files::events_glsl : "")
        .append(kernel >= Kernel::cull && kernel <= Kernel::ribbon_keys ? files::draw_plan_glsl : "")
        .append(shell)
        .append("void kernel() {\n" + to_glsl(ctx.graph()) + "}\n");
}

std::string source_of(Utility utility) {
    constexpr std::array bodies{files::spawn_keys_comp, files::admit_comp,   files::compact_comp,
                                files::finish_comp,     files::command_comp, files::sort_comp};
    return preamble()
        .append(utility <= Utility::admit ? files::events_glsl : "")
        .append(utility == Utility::command ? files::draw_plan_glsl : "")
        .append(files::scan_glsl)
        .append(bodies[static_cast<std::size_t>(utility)]);
}

}  // namespace mote::gpu
