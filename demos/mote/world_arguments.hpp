#pragma once

// The options that commands share, and the world that they describe.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <mote/gl_loader.hpp>
#include <mote/world.hpp>

#include "command.hpp"

namespace mote::program {

enum class BackendKind { cpu, gpu };

struct WorldArguments {
    std::optional<Seed> seed;  ///< For PlayOptions::seed.
    BackendKind backend = BackendKind::cpu;
    std::optional<Isa> isa;
    std::optional<std::uint32_t> threads;  ///< Every core when left out.
};

/// `options`, followed by --seed, --backend, --isa and --threads.
std::vector<Option> with_world_options(std::vector<Option> options, WorldArguments& target);

/// oneTBB's threads, as a world borrows them.
ParallelFor lend_threads(std::optional<std::uint32_t> threads);

/// The GPU back end runs in the current OpenGL context, which `loader` belongs to.
Result<World> make_world(const WorldArguments& arguments, const GlLoader& loader);

/// For a command that has no context: the GPU back end gets a headless one, which lives as long as it does.
Result<World> make_world(const WorldArguments& arguments);

/// Says on stderr how many there were, if any.
Result<> report_dropped_births(World& world);

}  // namespace mote::program
