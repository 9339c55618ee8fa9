#include "backend/backend.hpp"

#include <algorithm>
#include <tuple>

namespace mote {

void sort_for_admission(std::vector<Spawn>& spawns) {
    std::ranges::sort(spawns, {},
                      [](const Spawn& spawn) { return std::tuple(spawn.row, -spawn.ago, join(spawn.id)); });
}

Batch BatchSource::lay_out(std::uint32_t particles, std::size_t& cursor) const {
    const bool strip = kind != Batch::Kind::particles;
    Batch batch{
        .effect = *effect, .emitter = emitter, .kind = kind, .count = particles * elements_per_particle()};
    const auto take = [&](std::size_t element_size) {
        // A strip has an element before its first and after its last.
        const std::size_t start = cursor + (strip ? alignment : 0);
        const std::size_t size = (std::size_t{batch.count} + (strip ? 1 : 0)) * element_size;
        cursor = start + (size + alignment - 1) / alignment * alignment;
        return start;
    };
    for (const kernels::StreamFormat& format : kernels::streams) {
        if (format.is_in(*plan, kind)) format.set_start(batch, take(format.bytes()));
    }
    return batch;
}

}  // namespace mote
