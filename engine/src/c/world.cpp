// Making a world, and the calls that concern all of it.

#include <atomic>
#include <exception>

#include "c/objects.hpp"

using namespace mote;
using namespace mote::c;

static_assert(MOTE_ISA_NEON == static_cast<int>(Isa::neon));
static_assert(MOTE_EVENT_COLLISION == static_cast<int>(Event::Kind::collision));

namespace {

class HostMemory : public std::pmr::memory_resource {
public:
    explicit HostMemory(const mote_allocator& allocator) : allocator_(allocator) {}

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        void* memory = allocator_.allocate(allocator_.user, size, alignment);
        if (memory == nullptr) throw std::bad_alloc();
        return memory;
    }
    void do_deallocate(void* memory, std::size_t size, std::size_t alignment) override {
        allocator_.deallocate(allocator_.user, memory, size, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    mote_allocator allocator_;
};

/// An exception must not unwind through the host's job system, so the first waits here until all have run.
struct Work {
    const std::function<void(std::size_t)>& job;
    std::atomic<bool> failed{false};
    std::exception_ptr failure{};

    static void run(void* context, std::size_t index) noexcept {
        Work& work = *static_cast<Work*>(context);
        try {
            work.job(index);
        } catch (...) {
            if (!work.failed.exchange(true)) work.failure = std::current_exception();
        }
    }
};

ParallelFor borrow(const mote_jobs& jobs) {
    if (jobs.parallel_for == nullptr) return {};
    return [jobs](std::size_t count, const std::function<void(std::size_t)>& job) {
        Work work{job};
        jobs.parallel_for(jobs.user, count, Work::run, &work);
        if (work.failure) std::rethrow_exception(work.failure);
    };
}

mote_cost convert(const Cost& c) {
    return {c.particles, c.bytes, c.draws, c.step_time, c.extract_time};
}

mote_event convert(const Event& e) {
    return {.kind = static_cast<mote_event_kind>(e.kind),
            .instance = {e.instance.index, e.instance.generation},
            .time = e.time,
            .emitter = e.emitter,
            .id = e.id,
            .position = to_c(e.position),
            .velocity = to_c(e.velocity),
            .normal = to_c(e.normal)};
}

}  // namespace

Result<> mote::c::create_world(const mote_world_options* options, std::shared_ptr<Backend> backend,
                               mote_world** world) {
    const mote_world_options given = options != nullptr ? *options : mote_default_world_options();
    const auto seed = to_cpp(given.seed);
    if (!seed) return seed.error();
    WorldOptions converted{.seed = *seed,
                           .budget = given.budget,
                           .backend = std::move(backend),
                           .parallel_for = borrow(given.jobs)};
    if (const mote_axes* axes = given.axes)
        converted.axes = {to_cpp(axes->right), to_cpp(axes->up), to_cpp(axes->back), axes->metre};
    if (given.memory_budget != 0) converted.memory_budget = given.memory_budget;
    if (given.isa != MOTE_ISA_FASTEST) {
        const auto isa = to_enum(given.isa, Isa::neon, "mote_isa");
        if (!isa) return isa.error();
        converted.isa = *isa;
    }
    if ((given.allocator.allocate == nullptr) != (given.allocator.deallocate == nullptr)) {
        return Error{"an allocator needs both allocate and deallocate"};
    }
    std::unique_ptr<HostMemory> memory;
    if (given.allocator.allocate != nullptr) {
        memory = std::make_unique<HostMemory>(given.allocator);
        converted.memory = memory.get();
    }
    return then(World::create(std::move(converted)),
                [&](World made) { *world = new mote_world{std::move(memory), std::move(made)}; });
}

mote_world_options mote_default_world_options() {
    return {.budget = WorldOptions{}.budget, .isa = MOTE_ISA_FASTEST};
}

mote_result mote_world_create(const mote_world_options* options, mote_world** world, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return create_world(options, nullptr, world); });
}

void mote_world_destroy(mote_world* world) {
    delete world;
}

mote_result mote_step(mote_world* world, double dt, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.step(dt); });
}

mote_result mote_prepare(mote_world* world, const mote_effect* effect, mote_error* error) {
    return call(error, {{world, "world"}, {effect, "effect"}},
                [&] { return world->world.prepare(effect->effect); });
}

mote_result mote_replace(mote_world* world, const mote_effect* effect, const mote_effect* replacement,
                         mote_error* error) {
    return call(error, {{world, "world"}, {effect, "effect"}, {replacement, "replacement"}},
                [&] { return world->world.replace(effect->effect, replacement->effect); });
}

mote_result mote_set_budget(mote_world* world, uint32_t particles, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.set_budget(particles); });
}

mote_result mote_set_quality(mote_world* world, float quality, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.set_quality(quality); });
}

mote_result mote_set_viewpoints(mote_world* world, const mote_vec3* positions, size_t count,
                                mote_error* error) {
    return call(error, {{world, "world"}, {positions, count, "positions"}}, [&] {
        world->viewpoints.clear();
        for (const mote_vec3 position : std::span(positions, count))
            world->viewpoints.push_back(to_cpp(position));
        return world->world.set_viewpoints(world->viewpoints);
    });
}

mote_result mote_shift_origin(mote_world* world, mote_dvec3 offset, mote_error* error) {
    return call(error, {{world, "world"}},
                [&] { return world->world.shift_origin({offset.x, offset.y, offset.z}); });
}

mote_result mote_get_origin(const mote_world* world, mote_dvec3* origin, mote_error* error) {
    return call(error, {{world, "world"}, {origin, "origin"}}, [&] {
        const glm::dvec3 at = world->world.origin();
        *origin = {at.x, at.y, at.z};
    });
}

mote_result mote_synchronize(mote_world* world, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { return world->world.synchronize(); });
}

mote_result mote_get_world_status(const mote_world* world, mote_world_status* status, mote_error* error) {
    return call(error, {{world, "world"}, {status, "status"}}, [&] {
        const WorldStatus s = world->world.status();
        *status = {s.instances, s.live, s.dropped, s.slots, s.bytes, s.unreported};
    });
}

mote_result mote_set_profiling(mote_world* world, bool on, mote_error* error) {
    return call(error, {{world, "world"}}, [&] { world->world.set_profiling(on); });
}

mote_result mote_get_profile(mote_world* world, const mote_effect_profile** effects, size_t* count,
                             mote_error* error) {
    return call(error, {{world, "world"}, {effects, "effects"}, {count, "count"}}, [&] {
        const std::vector<EffectProfile> profiles = world->world.profile();
        world->emitter_costs.clear();
        for (const EffectProfile& profile : profiles) {
            for (const Cost& cost : profile.emitters) world->emitter_costs.push_back(convert(cost));
        }
        const mote_cost* next = world->emitter_costs.data();
        const auto convert_profile = [&](const EffectProfile& p) {
            return mote_effect_profile{reinterpret_cast<std::uintptr_t>(&p.effect.spec()), p.instances,
                                       convert(p.total), std::exchange(next, next + p.emitters.size()),
                                       p.emitters.size()};
        };
        lend(profiles, convert_profile, world->profiles, effects, count);
    });
}

mote_result mote_get_events(mote_world* world, const mote_event** events, size_t* count, mote_error* error) {
    return call(error, {{world, "world"}, {events, "events"}, {count, "count"}}, [&] {
        lend(
            world->world.events(), [](const Event& event) { return convert(event); }, world->events, events,
            count);
    });
}
