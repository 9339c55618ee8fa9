// One step. For each emitter, parents first: advance the living, admit and make births, advance those, and
// compact.
//
// The living depend on nothing else in the step, so with threads those of the whole world go first, all at
// once. What became of them still counts only at their emitter's turn, and so the same births are admitted.

#include <algorithm>
#include <numeric>

#include "cpu/cpu_pools.hpp"

namespace mote::cpu {

using kernels::InstanceRecord, kernels::EmitterParams, kernels::row_of;

namespace {

/// A field of all the records of a list, if they agree in it.
template <class T, class Field>
std::optional<Field> common(const Table<T>& table, std::uint32_t row, Field T::* field) {
    if (row != mixed_rows) return table.records[row].*field;
    const auto word = reinterpret_cast<const std::uint32_t*>(&(table.typical->*field)) -
                      reinterpret_cast<const std::uint32_t*>(table.typical);
    return (table.varying >> word & 1U) == 0 ? std::optional(table.typical->*field) : std::nullopt;
}

/// See Passage::span.
std::int32_t common_span(const KernelInputs& inputs, std::uint32_t row) {
    if (inputs.clears && common(inputs.params, row, &EmitterParams::cleared) != 0U) return Passage::varied;
    const auto span = inputs.plan->own_clock ? common(inputs.params, row, &EmitterParams::span)
                                             : common(inputs.rows, row, &InstanceRecord::span);
    return span.value_or(Passage::varied);
}

}  // namespace

bool step_pools(SharedState& shared, const Environment& environment, std::span<Pools* const> all) {
    shared.jobs.drop_from(0);
    // The profiler times each emitter by itself.
    const bool all_at_once = shared.workers.has_threads() && !shared.profiler.on;
    if (all_at_once) {
        for (Pools* pools : all) {
            static_cast<CpuPools*>(pools)->begin_step(environment);
            static_cast<CpuPools*>(pools)->add_living();
        }
        shared.jobs.run(0);
    }
    bool had_memory = true;
    for (Pools* pools : all) {
        if (!all_at_once) static_cast<CpuPools*>(pools)->begin_step(environment);
        had_memory &= static_cast<CpuPools*>(pools)->finish_step(environment);
    }
    return had_memory;
}

void CpuPools::begin_step(const Environment& environment) {
    refresh_tables();
    for (std::uint32_t emitter = 0; emitter < emitters_.size(); ++emitter) {
        EmitterState& state = emitters_[emitter];
        output_.live[emitter].resize(input_.rows.size());
        state.tracker.begin_step(input_);
        state.living.reset();
        KernelInputs& inputs = state.inputs = this->inputs(emitter);
        const kernels::EmitterPlan& plan = *inputs.plan;
        if (plan.columns.trail != 0) {
            const std::int64_t lap = std::int64_t{plan.values.trail_interval} * plan.ring_size();
            inputs.ring_clock =
                static_cast<std::int32_t>((inputs.ring_clock + (input_.most_ticks >> plan.tick_shift)) % lap);
        }
        if ((environment.host.mask() & plan.values.category) == 0) continue;
        inputs.host = &environment.host;
        inputs.moving |= environment.colliders_move;
        inputs.turning |= environment.colliders_turn;
    }
}

/// Fills an emitter's `near_rows` from the closed-form paths of its clumps. Returns whether any is near.
bool CpuPools::find_near_rows(std::uint32_t emitter) {
    EmitterState& state = emitters_[emitter];
    const kernels::EmitterPlan& plan = *state.inputs.plan;
    const auto is_near = [&, &host = *state.inputs.host](const Extent& box) {
        const Extent roomy = box.grown(rough_length(max(box.high, -box.low)) * 1e-5f);
        return host.colliders.near(roomy, plan.values.category).mask != 0 ||
               host.forces.near(roomy, plan.values.category).mask != 0;
    };
    const auto for_each_clump = [&](auto visit) {
        for (std::uint32_t clump = 0; clump < input_.clumps(); ++clump) {
            const std::uint32_t row = input_.row_of_clump(clump);
            const ClumpBounds paths = state.tracker.paths(clump);
            if (row == Site::unused || paths.empty() || output_.live[emitter][row] == 0) continue;
            const Extent box = Extent{-paths.minus_low, paths.high}.grown(paths.radius);
            visit(row, plan.local ? swept_into_world(kernels::PlainRecord{input_.rows[row]}, box) : box);
        }
    };
    Extent all = Extent::none();
    for_each_clump([&](std::uint32_t, const Extent& box) { all = all | box; });
    if (!is_near(all)) return false;

    state.near_rows.assign(input_.rows.size(), 0);
    bool any = false;
    for_each_clump([&](std::uint32_t row, const Extent& box) {
        if (state.near_rows[row] != 0 || !is_near(box)) return;
        state.near_rows[row] = 1;
        any = true;
    });
    return any;
}

JobList::Range CpuPools::add_living(std::uint32_t emitter) {
    EmitterState& state = emitters_[emitter];
    const std::uint32_t first = shared_.jobs.size();
    if (state.pool.population() == 0) return {first, first};
    const bool in_place = state.pool.begin_step(input_.step);
    const bool among_fields = state.inputs.host != nullptr && !state.inputs.plan->substeps;
    const bool knows_paths = among_fields && state.tracker.has_paths();
    const bool any_near = knows_paths ? find_near_rows(emitter) : among_fields;
    for (Pool::List& list : state.pool.lists()) {
        if (list.chunks.empty()) continue;
        Passage passage{.span = common_span(state.inputs, list.row), .near_host = any_near};
        passage.in_place = in_place && passage.is_together();
        if (any_near && knows_paths) {
            passage.near_host = list.row == mixed_rows || state.near_rows[list.row] != 0;
            if (list.row == mixed_rows) passage.near_rows = state.near_rows.data();
        }
        shared_.jobs.add(state.inputs, list.chunks, passage);
    }
    return {first, shared_.jobs.size()};
}

void CpuPools::add_living() {
    for (std::uint32_t emitter = 0; emitter < emitters_.size(); ++emitter)
        emitters_[emitter].living = add_living(emitter);
}

bool CpuPools::finish_step(const Environment& environment) {
    bool had_memory = true;
    for (const std::uint32_t emitter : input_.plan.order) {
        if (pool(emitter).population() != 0 || !input_.spawns[emitter].empty())
            had_memory &= step_emitter(emitter, environment);
    }
    output_.step = input_.step;
    return had_memory;
}

void CpuPools::take_events(std::uint32_t emitter, JobList::Range jobs) {
    for (const EventSink& sink : shared_.jobs.events(jobs)) {
        for (const auto& [row, count] : sink.deaths) {
            output_.live[emitter][row] -= count;
            shared_.live -= count;
        }
        for (const auto& [child, spawn] : sink.spawns) input_.spawns[child].push_back(spawn);
        if (!sink.reports.empty()) output_.reports.append_range(sink.reports);
    }
}

bool CpuPools::step_emitter(std::uint32_t emitter, const Environment& environment) {
    const CpuTimer timer(shared_.profiler, costs[emitter].step_seconds);
    EmitterState& state = emitters_[emitter];
    Pool& pool = state.pool;
    const KernelInputs& inputs = state.inputs;

    // Deaths come first, so that they make room for this step's births.
    const std::uint64_t others = shared_.live - pool.population();
    if (state.living) {
        take_events(emitter, *state.living);
    } else {
        const JobList::Range jobs = add_living(emitter);
        shared_.jobs.run(jobs.first);
        take_events(emitter, jobs);
        shared_.jobs.drop_from(jobs.first);
    }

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
        had_memory = (all_small ? spawn(emitter, 0, spawns) : spawn_by_list(emitter)) && reserved == allowed;
    }
    pool.compact_all(shared_.step);
    count_bytes(emitter, pool.population());
    if (inputs.host != nullptr && !inputs.plan->substeps)
        state.tracker.follow_paths(subject(emitter, inputs));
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
        if (live == 0) emitters_[emitter].tracker.clear(input_.clump_of_row(row));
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
bool CpuPools::spawn_by_list(std::uint32_t emitter) {
    Pool& pool = this->pool(emitter);
    const std::span<Spawn> spawns = input_.spawns[emitter];
    std::vector<std::uint32_t>& lists = shared_.spawn_lists;
    lists.resize(spawns.size());
    std::ranges::transform(spawns, lists.begin(), [&](const Spawn& spawn) {
        return pool.list_for(row_of(spawn.owner), output_.live[emitter][row_of(spawn.owner)]);
    });
    if (std::ranges::adjacent_find(lists, std::not_equal_to()) == lists.end())
        return spawn(emitter, lists.front(), spawns);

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
        had_memory &= spawn(emitter, list, std::span(sorted).subspan(start, ends[list] - start));
        pool.compact(list, shared_.step);  // Which mostly frees the newborns' chunk for the next list.
    }
    return had_memory;
}

/// Makes admitted births in one list. Returns false if some found no memory after all.
bool CpuPools::spawn(std::uint32_t emitter, std::uint32_t list, std::span<Spawn> spawns) {
    EmitterState& state = emitters_[emitter];
    Pool& pool = state.pool;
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

    const std::span<Chunk> newborn = pool.open(list, births);
    const std::uint32_t first = shared_.jobs.size();
    shared_.jobs.add(state.inputs, newborn, {.newborn = true, .near_host = state.inputs.host != nullptr},
                     shared_.cursors.data());
    shared_.jobs.run(first);
    take_events(emitter, {first, shared_.jobs.size()});
    shared_.jobs.drop_from(first);
    state.tracker.add_births(subject(emitter, state.inputs), newborn);
    return room == wanted;
}

}  // namespace mote::cpu
