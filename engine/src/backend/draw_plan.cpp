#include "backend/draw_plan.hpp"

#include <cstring>

namespace mote {
namespace {

/// Calls `place(format, start)` for each stream that the source has, from `cursor` on, and returns their end.
template <class Place>
std::size_t place_streams(const BatchSource& source, std::uint32_t particles, std::size_t cursor,
                          Place place) {
    constexpr std::size_t alignment = BatchSource::alignment;
    // A strip has an element before its first and after its last.
    const std::size_t outer = source.is_strip() ? 1 : 0;
    const std::size_t elements = std::size_t{particles} * source.elements_per_particle() + outer;
    kernels::for_each_stream([&]<kernels::StreamId Id>() {
        constexpr const kernels::StreamFormat& format = kernels::streams[Id];
        if (!format.is_in(*source.plan, source.kind)) return;
        cursor += outer * alignment;
        place(format, cursor);
        cursor += (elements * format.bytes() + alignment - 1) / alignment * alignment;
    });
    return cursor;
}

}  // namespace

std::size_t BatchSource::bytes_for(std::uint32_t particles) const {
    return place_streams(*this, particles, 0, [](const kernels::StreamFormat&, std::size_t) {});
}

std::size_t BatchSource::most_padding() const {
    std::size_t padding = 0;
    place_streams(*this, 0, 0, [&](const kernels::StreamFormat& format, std::size_t) {
        padding += is_strip() ? 2 * alignment + format.bytes() : alignment;
    });
    return padding;
}

Batch BatchSource::without_streams(std::uint32_t count) const {
    return {.effect = *effect,
            .emitter = emitter,
            .kind = kind,
            .count = count,
            .mirrors = mirrors,
            .world_axes = *world_axes};
}

Batch BatchSource::lay_out(std::uint32_t particles, std::size_t& cursor) const {
    Batch batch = without_streams(particles * elements_per_particle());
    cursor = place_streams(
        *this, particles, cursor,
        [&](const kernels::StreamFormat& format, std::size_t start) { format.set_start(batch, start); });
    return batch;
}

void close_strips(const Batch& batch, std::byte* memory) {
    constexpr stream::Strand none{0, -1};
    std::byte* strands = memory + *batch.spins;
    std::memcpy(strands - sizeof none, &none, sizeof none);
    std::memcpy(strands + batch.count * sizeof none, &none, sizeof none);
}

}  // namespace mote
