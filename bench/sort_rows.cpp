// The depth sort, on the keys of a real fountain, in nanoseconds a particle.

#include <algorithm>
#include <numeric>
#include <random>

#include "cpu/radix_sort.hpp"
#include "groups.hpp"
#include "kernels/instance_data.hpp"
#include "scenes.hpp"

namespace mote::bench {

void sort_rows(Report& report) {
    for (const double population : {1e5, 1e6}) {
        World world;
        const Instance instance = world.play(fountain(population));
        must(world.step(4));
        std::vector<Particle> particles = must(world.particles(instance));
        std::ranges::shuffle(particles, std::mt19937());

        const auto count = static_cast<std::uint32_t>(particles.size());
        std::vector<std::uint32_t> depths, ids, zeros(count);
        for (const Particle& particle : particles) {
            depths.push_back(lanes::ordered_word(0.9f * particle.position.z +
                                                 0.3f * (particle.position.x + particle.position.y)));
            ids.push_back(static_cast<std::uint32_t>(particle.id));
        }
        const std::array<const std::uint32_t*, kernels::key_words> words{depths.data(), zeros.data(),
                                                                         zeros.data(), ids.data()};
        cpu::RadixSort sorter;
        const Benchmark radix = [&] {
            return Timing{seconds_for([&] { sorter.sort(words, count, true); }), 1.0 * count};
        };

        // It has the easier job: its ties are broken by the index that shares a word with the depth.
        std::vector<std::uint64_t> items(count);
        const Benchmark standard = [&] {
            for (std::uint32_t index = 0; index < count; ++index)
                items[index] = std::uint64_t{depths[index]} << 32U | index;
            return Timing{seconds_for([&] { std::sort(items.begin(), items.end()); }), 1.0 * count};
        };
        report.compare("depth sort, " + short_count(population), radix, "std::sort", standard,
                       Target::speed_up(6));
    }
}

}  // namespace mote::bench
