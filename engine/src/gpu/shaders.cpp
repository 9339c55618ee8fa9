#include "gpu/shaders.hpp"

#include "embedded/compute.hpp"
#include "gpu/trace_machine.hpp"
#include "kernels/advance.hpp"
#include "kernels/birth.hpp"
#include "kernels/extent.hpp"

namespace mote::gpu {
namespace {

namespace files = embedded::compute;
using L = TraceMachine::Lanes;
using Word = Tracer::Word;

Batch::Kind kind_of(Kernel kernel) {
    if (kernel == Kernel::trails) return Batch::Kind::trails;
    return kernel == Kernel::ribbons || kernel == Kernel::ribbon_keys ? Batch::Kind::ribbons
                                                                      : Batch::Kind::particles;
}

struct StreamWriter {
    TraceMachine& m;

    void position(std::uint32_t index, L x, L y, L z, L size) {
        m.perform("put_position", Word(index), x, y, z, size);
    }
    void color(std::uint32_t index, const Vec4<L>& rgba) {
        m.perform("put_color", Word(index), pack_halves(rgba.x, rgba.y), pack_halves(rgba.z, rgba.w));
    }
    void spin(std::uint32_t index, L first, L second) { m.perform("put_spin", Word(index), first, second); }
    void axis(std::uint32_t index, L x, L y, L z, L w) { m.perform("put_axis", Word(index), x, y, z, w); }
};

/// A T from the words that the dispatch was given.
template <class T>
auto given(TraceMachine& m, std::uint32_t first = 0) {
    return m.record_in<T>("given").template at<T>(first);
}

/// Runs the kernel on the machine, and returns its frame.
std::string_view trace(Kernel kernel, TraceMachine& m) {
    switch (kernel) {
    case Kernel::birth: {
        const auto spawn = m.record_in<Spawn<float>>("spawn_word");
        give_birth(m, spawn, conceive(m, spawn, m.input("birth_number")));
        return files::birth_comp;
    }
    case Kernel::advance:
    case Kernel::advance_among_host_fields: {
        const Entrance<L> entrance = enter_step(m, given<std::uint32_t>(m) != 0U);
        const Mask<L> gone = m.plan.substeps || m.has_host_fields()
                                 ? advance(m, entrance)
                                 : grow_older(m, entrance, m.plan.death_events);
        m.when(gone, [&] { m.perform("retire", m.word(column::row)); });
        return files::advance_comp;
    }
    case Kernel::rebase: rebase(m); return files::visit_comp;
    case Kernel::translate: translate(m, given<Vec3<float>>(m)); return files::visit_comp;
    case Kernel::measure: {
        const Extent<L> extent = extent_of(m);
        const auto ordered = [](Vec3<L> v) {
            return std::array{ordered_word(v.x), ordered_word(v.y), ordered_word(v.z)};
        };
        Word word = m.word(column::row) * words_in<Extent<float>>;
        // The low corner is negated, so that both grow from a cleared buffer.
        for (const Vec3<L>& corner : {-extent.low, extent.high}) {
            for (const Word& value : ordered(corner))
                m.perform("raise_output", std::exchange(word, word + 1U), value);
        }
        return files::visit_comp;
    }
    case Kernel::cull: {
        std::array<Vec4<L>, view_planes> planes;
        for (std::uint32_t index = 0; index < view_planes; ++index)
            planes[index] = given<Vec4<float>>(m, 1 + 4 * index);
        m.when(is_in_view(extent_of(m), planes), [&] { m.perform("set_seen"); });
        return files::cull_comp;
    }
    case Kernel::snapshot:
        m.write("set_output", m.input("slot_in_window") * words_in<Snapshot<float>>, snapshot_of(m));
        return files::visit_comp;
    case Kernel::depth_keys:
    case Kernel::ribbon_keys: {
        const auto key = sort_key(m, kind_of(kernel), given<Vec3<float>>(m));
        m.perform("put_key", key[0], key[1], key[2], key[3]);
        return files::keys_comp;
    }
    default: {
        StreamWriter out{m};
        write_elements(m, kind_of(kernel), m.input("this_slot"), out);
        return files::elements_comp;
    }
    }
}

std::string preamble() {
    return "#version 430 core\n" + layout_definitions() + std::string(files::ledger_glsl);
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
    TraceMachine m(plan, kernel == Kernel::advance_among_host_fields);
    const std::string_view frame = trace(kernel, m);
    return preamble()
        .append("#define COLUMNS " + std::to_string(plan.columns.count) + "u\n")
        .append(files::kernel_glsl)
        .append(kernel <= Kernel::advance_among_host_fields ? files::events_glsl : "")
        .append(frame)
        .append("void kernel() {\n" + to_glsl(m.graph()) + "}\n");
}

std::string source_of(Utility utility) {
    constexpr std::array bodies{files::spawn_keys_comp, files::admit_comp,   files::compact_comp,
                                files::finish_comp,     files::command_comp, files::sort_comp};
    return preamble()
        .append(utility <= Utility::admit ? files::events_glsl : "")
        .append(files::scan_glsl)
        .append(bodies[static_cast<std::size_t>(utility)]);
}

}  // namespace mote::gpu
