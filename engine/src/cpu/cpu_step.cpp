// One step of one effect. For each emitter, parents first: advance the living, admit and make births, advance
// those, and compact.

#include <algorithm>
#include <numeric>

#include "cpu/cpu_pools.hpp"

namespace mote::cpu {

using kernels::row_of;

bool CpuPools::step(const Environment& environment) {
    refresh_tables();
    bool had_memory = true;
    for (const std::uint32_t emitter : input_.plan.order) {
        output_.live[emitter].resize(input_.rows.size());
        trackers_[emitter].begin_step(input_);
        if (pools_[emitter].population() != 0 || !input_.spawns[emitter].empty())
            had_memory &= step_emitter(emitter, environment);
    }
    output_.step = input_.step;
    return had_memory;
}

bool CpuPools::step_emitter(std::uint32_t emitter, const Environment& environment) {
    const CpuTimer timer(shared_.profiler, costs[emitter].step_seconds);
    Pool& pool = pools_[emitter];
    KernelInputs inputs = this->inputs(emitter);
    inputs.conditions = environment.conditions;
    inputs.moving |= environment.colliders_move;
    inputs.turning |= environment.colliders_turn;
    inputs.host_forces = environment.forces.data();
    inputs.host_colliders = environment.colliders.data();

    // Deaths come first, so that they make room for this step's births.
    shared_.chunks.clear();
    for (Pool::List& list : pool.lists()) {
        for (Chunk& chunk : list.chunks) shared_.chunks.push_back(&chunk);
    }
    const std::uint64_t others = shared_.live - pool.population();
    advance(emitter, inputs, false);

    bool had_memory = true;
    if (std::vector<Spawn>& spawns = input_.spawns[emitter]; !spawns.empty()) {
        std::uint64_t wanted = 0;
        for (const Spawn& spawn : spawns) wanted += std::min(spawn.count, inputs.plan->capacity);
        const std::uint64_t room =
            environment.budget - std::min<std::uint64_t>(shared_.live, environment.budget);
        count_bytes(emitter, shared_.live - others);
        const std::uint64_t bytes_left =
            environment.memory_budget - std::min(shared_.budgeted_bytes, environment.memory_budget);
        const bool fits = wanted * inputs.plan->bytes_each <= bytes_left;
        const auto allowed =
            static_cast<std::uint32_t>(std::min(fits ? wanted : bytes_left / inputs.plan->bytes_each, room));
        const std::uint32_t reserved = pool.reserve(allowed);
        // Events come in an order that depends on the width of the lanes, which matters if some are refused.
        if (reserved < wanted || inputs.plan->capacity != ~0U) sort_for_admission(spawns);
        const bool all_small = admit(emitter, reserved) < Pool::fewest_alone;
        had_memory = (all_small ? spawn(emitter, inputs, 0, spawns) : spawn_by_list(emitter, inputs)) &&
                     reserved == allowed;
    }
    pool.compact_all(shared_.step);
    count_bytes(emitter, pool.population());
    return had_memory;
}

/// Cuts the emitter's spawns down to what fits. Returns the most particles that a row with births will have.
std::uint32_t CpuPools::admit(std::uint32_t emitter, std::uint32_t room) {
    std::vector<Spawn>& spawns = input_.spawns[emitter];
    const std::uint32_t capacity = input_.plan.emitters[emitter].capacity;
    std::uint32_t births = 0;
    std::uint32_t most = 0;
    auto kept = spawns.begin();
    for (const Spawn& spawn : spawns) {
        const std::uint32_t row = row_of(spawn.owner);
        std::uint32_t& live = output_.live[emitter][row];
        const std::uint32_t count =
            std::min({spawn.count, capacity - std::min(live, capacity), room - births});
        if (count < spawn.count) output_.drops.push_back({input_.step, row, spawn.count - count});
        if (count == 0) continue;
        if (live == 0) trackers_[emitter].clear(input_.clump_of_row(row));
        if (&*kept != &spawn) *kept = spawn;
        kept++->count = count;
        live += count;
        births += count;
        most = std::max(most, live);
    }
    spawns.erase(kept, spawns.end());
    shared_.live += births;
    return most;
}

/// Makes the admitted births, each in the list that suits its instance.
bool CpuPools::spawn_by_list(std::uint32_t emitter, const KernelInputs& inputs) {
    Pool& pool = pools_[emitter];
    const std::span<Spawn> spawns = input_.spawns[emitter];
    std::vector<std::uint32_t>& lists = shared_.spawn_lists;
    lists.resize(spawns.size());
    std::ranges::transform(spawns, lists.begin(), [&](const Spawn& spawn) {
        return pool.list_for(row_of(spawn.owner), output_.live[emitter][row_of(spawn.owner)]);
    });
    if (std::ranges::adjacent_find(lists, std::not_equal_to()) == lists.end())
        return spawn(emitter, inputs, lists.front(), spawns);

    // A counting sort. Each list's count becomes its start, and then its end.
    std::vector<std::uint32_t>& ends = shared_.list_ends;
    ends.assign(pool.lists().size(), 0);
    for (const std::uint32_t list : lists) ++ends[list];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    std::vector<Spawn>& sorted = shared_.spawns_by_list;
    sorted.resize(std::max(sorted.size(), spawns.size()));
    for (std::size_t index = 0; index < spawns.size(); ++index) sorted[ends[lists[index]]++] = spawns[index];

    bool had_memory = true;
    for (std::uint32_t list = 0, start = 0; list < ends.size(); start = ends[list++]) {
        if (ends[list] == start) continue;
        had_memory &= spawn(emitter, inputs, list, std::span(sorted).subspan(start, ends[list] - start));
        pool.compact(list, shared_.step);  // Which mostly frees the newborns' chunk for the next list.
    }
    return had_memory;
}

/// Makes admitted births in one list. Returns false if some found no memory after all.
bool CpuPools::spawn(std::uint32_t emitter, const KernelInputs& inputs, std::uint32_t list,
                     std::span<Spawn> spawns) {
    Pool& pool = pools_[emitter];
    std::uint32_t wanted = 0;
    for (const Spawn& spawn : spawns) wanted += spawn.count;
    const std::uint32_t room = pool.reserve(wanted);

    shared_.cursors.clear();
    std::uint32_t births = 0;
    for (Spawn& spawn : spawns) {
        if (const std::uint32_t lost = spawn.count - std::min(spawn.count, room - births); lost != 0) {
            output_.drops.push_back({input_.step, row_of(spawn.owner), lost});
            output_.live[emitter][row_of(spawn.owner)] -= lost;
            shared_.live -= lost;
            spawn.count -= lost;
        }
        for (std::size_t start; (start = shared_.cursors.size() * chunk_size) < births + spawn.count;)
            shared_.cursors.push_back({&spawn, static_cast<std::uint32_t>(start - births)});
        births += spawn.count;
    }

    shared_.chunks.clear();
    shared_.chunks.reserve(shared_.cursors.size());
    const std::span<Chunk> newborn = pool.open(list, births);
    for (Chunk& chunk : newborn) shared_.chunks.push_back(&chunk);
    advance(emitter, inputs, true);
    trackers_[emitter].add_births(subject(emitter, inputs), newborn);
    return room == wanted;
}

/// Takes `shared_.chunks` through the step.
void CpuPools::advance(std::uint32_t emitter, const KernelInputs& inputs, bool newborn) {
    const std::span<Chunk* const> chunks = shared_.chunks;
    if (chunks.empty()) return;
    // A job should take some tens of microseconds, to be worth waking a thread for.
    const std::size_t grain = inputs.plan->substeps || inputs.has_host_fields() ? 2 : newborn ? 8 : 128;
    const std::size_t jobs = shared_.workers.jobs(chunks.size(), grain);
    shared_.sinks.resize(std::max(shared_.sinks.size(), jobs));
    shared_.counts_before.resize(std::max(shared_.counts_before.size(), chunks.size()));
    shared_.workers.run(chunks.size(), grain, [&](std::size_t job, std::size_t first, std::size_t last) {
        EventSink& sink = shared_.sinks[job];
        sink.spawns.clear();
        sink.reports.clear();
        for (std::size_t index = first; index < last; ++index) {
            Chunk& chunk = *chunks[index];
            shared_.counts_before[index] = chunk.count;
            if (newborn) shared_.step.init_particles(inputs, chunk, shared_.cursors[index], sink);
            chunk.count = shared_.step.advance(inputs, chunk, newborn, sink);
        }
    });

    // Results merge in chunk order, whichever thread came first.
    std::uint32_t* live = output_.live[emitter].data();
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        const Chunk& chunk = *chunks[index];
        const std::uint32_t* owners = chunk.words + std::size_t{kernels::column::owner} * chunk_size;
        const std::uint32_t before = shared_.counts_before[index];
        if (chunk.row != mixed_rows) {
            live[chunk.row] -= before - chunk.count;
        } else {
            for (std::uint32_t slot = chunk.count; slot < before; ++slot) --live[row_of(owners[slot])];
        }
        shared_.live -= before - chunk.count;
    }
    for (const EventSink& sink : std::span(shared_.sinks).first(jobs)) {
        for (const auto& [child, spawn] : sink.spawns) input_.spawns[child].push_back(spawn);
        output_.reports.insert(output_.reports.end(), sink.reports.begin(), sink.reports.end());
    }
}

}  // namespace mote::cpu
