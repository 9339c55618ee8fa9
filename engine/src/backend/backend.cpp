#include "backend/backend.hpp"

#include <algorithm>
#include <tuple>

namespace mote {

void sort_for_admission(std::vector<Spawn>& spawns) {
    std::ranges::sort(spawns, {}, [](const Spawn& spawn) {
        return std::tuple(kernels::row_of(spawn.owner), -spawn.ago, join(spawn.id));
    });
}

}  // namespace mote
