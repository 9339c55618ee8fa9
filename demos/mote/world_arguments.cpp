#include "world_arguments.hpp"

#include <fmt/format.h>
// GCC takes the destructor of Threads for that of other shared objects here, and warns of a path that none
// takes.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#pragma GCC diagnostic pop

#include <mote/gpu.hpp>

#include "headless/headless.hpp"

namespace mote::program {
namespace {

constexpr std::uint32_t most_threads = 256;

struct Threads {
    explicit Threads(int count) : limit(tbb::global_control::max_allowed_parallelism, count), arena(count) {}

    tbb::global_control limit;  ///< Without it, oneTBB starts no more threads than there are cores.
    tbb::task_arena arena;
};

struct HeadlessBackend {
    std::unique_ptr<HeadlessContext> context;
    std::shared_ptr<Backend> backend;  ///< Destroyed first, while the context is there.
};

Result<World> create_world(const WorldArguments& arguments, std::shared_ptr<Backend> backend) {
    return World::create({.backend = std::move(backend),
                          .isa = arguments.isa,
                          .parallel_for = lend_threads(arguments.threads)});
}

}  // namespace

std::vector<Option> with_world_options(std::vector<Option> options, WorldArguments& target) {
    options.push_back(seed_option(target.seed));
    options.push_back(
        {"--backend", "cpu|gpu", "Where particles are simulated (default: cpu)",
         choice<BackendKind>(target.backend, {{"cpu", BackendKind::cpu}, {"gpu", BackendKind::gpu}})});
    options.push_back(isa_option(target.isa));
    options.push_back({"--threads", "N",
                       fmt::format("Threads for the CPU back end (default: {})",
                                   target.threads ? std::to_string(*target.threads) : "one for each core"),
                       count(target.threads, 1, most_threads)});
    return options;
}

ParallelFor lend_threads(std::optional<std::uint32_t> threads) {
    const int size = threads ? static_cast<int>(*threads) : tbb::info::default_concurrency();
    if (size == 1) return {};
    return [pool = std::make_shared<Threads>(size)](std::size_t jobs,
                                                    const std::function<void(std::size_t)>& job) {
        pool->arena.execute([&] { tbb::parallel_for(std::size_t{0}, jobs, job); });
    };
}

Result<World> make_world(const WorldArguments& arguments, const GlLoader& loader) {
    if (arguments.backend == BackendKind::cpu) return create_world(arguments, nullptr);
    auto backend = make_gpu_backend(loader);
    if (!backend) return backend.error();
    return create_world(arguments, *std::move(backend));
}

Result<World> make_world(const WorldArguments& arguments) {
    if (arguments.backend == BackendKind::cpu) return create_world(arguments, nullptr);

    auto context = HeadlessContext::create();
    if (!context) return context.error();
    auto backend = make_gpu_backend(HeadlessContext::loader());
    if (!backend) return backend.error();
    const auto both =
        std::make_shared<HeadlessBackend>(HeadlessBackend{*std::move(context), *std::move(backend)});
    return create_world(arguments, {both, both->backend.get()});
}

Result<> report_dropped_births(World& world) {
    if (auto synchronized = world.synchronize(); !synchronized) return synchronized;
    if (const std::uint64_t dropped = world.status().dropped; dropped != 0) {
        fmt::print(stderr,
                   "{} births were dropped, for an emitter's capacity or the budget of {} particles\n",
                   dropped, WorldOptions{}.budget);
    }
    return {};
}

}  // namespace mote::program
