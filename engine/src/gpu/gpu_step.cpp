// One step of one effect. For each emitter, parents first: advance the living, admit and make births, advance
// those, and compact. Counts stay on the GPU throughout.

#include <algorithm>
#include <numeric>

#include "gpu/gpu_pools.hpp"

namespace mote::gpu {

using Contents = Device::Contents;

double GpuPools::update_bounds(const Environment& environment) {
    readback_.collect(false);
    capacity_.update_bounds(input_, environment);
    double particles = 0;
    for (std::size_t emitter = 0; emitter < pools_.size(); ++emitter) particles += capacity_[emitter].slots;
    return particles;
}

void GpuPools::recount() {
    if (counters_.bytes == 0 || !bind()) return;
    device_.bind(0, shared_.world_live);
    for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
        device_.run(Utility::finish, {emitter, pools_[emitter].window_slots, 1});
    }
}

/// The queues share a storage block. Where their bounds do not all fit, the largest give way.
void GpuPools::lay_out_queues() {
    const std::size_t reports = pools_.size();
    const auto record_words = [&](std::size_t queue) {
        return queue == reports ? words_in<Report> : words_in<Spawn>;
    };
    const auto wanted = [&](std::size_t queue) {
        return queue == reports ? std::min<double>(capacity_.reports(), limits::gpu_reports)
                                : capacity_[queue].events;
    };
    const auto ordered_words = [&](std::size_t queue) {
        return queue == reports ? 0 : input_.spawns[queue].size() * words_in<Spawn>;
    };

    std::array<std::size_t, limits::emitters + 1> all_queues{};
    const std::span queues = std::span(all_queues).first(entries_.size());
    std::iota(queues.begin(), queues.end(), 0);
    std::size_t spare = device_.block_size() / sizeof(std::uint32_t);
    for (const std::size_t queue : queues) spare -= std::min(spare, ordered_words(queue));
    std::ranges::sort(queues, {}, [&](std::size_t queue) { return std::pair(wanted(queue), queue); });
    for (std::size_t left = queues.size(); const std::size_t queue : queues) {
        const std::size_t share = spare / left-- / record_words(queue);
        entries_[queue].room =
            static_cast<std::uint32_t>(std::min(wanted(queue), static_cast<double>(share)));
        spare -= std::size_t{entries_[queue].room} * record_words(queue);
    }

    std::size_t next = 0;
    for (std::size_t queue = 0; queue < entries_.size(); ++queue) {
        entries_[queue].queue = static_cast<std::uint32_t>(next + ordered_words(queue));
        next += ordered_words(queue) + std::size_t{entries_[queue].room} * record_words(queue);
    }
}

Result<> GpuPools::make_room(const Environment& environment) {
    lay_out_queues();
    std::size_t slots = 0;
    std::size_t spawns = 0;
    std::uint64_t promised = 0;  // Further bytes of the budget, to the pools so far.
    for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
        Pool& pool = pools_[emitter];
        // The dead keep their slots until the end of the step, but free their share of a budget or capacity.
        const double capacities =
            static_cast<double>(input_.rows_in_use) * input_.plan.emitters[emitter].capacity;
        const std::uint64_t others = shared_.budgeted_bytes - pool.budgeted_bytes + promised;
        const std::uint32_t bytes_each = input_.plan.emitters[emitter].bytes_each;
        const std::uint64_t fitting =
            (environment.memory_budget - std::min(others, environment.memory_budget)) / bytes_each;
        const double allowed = std::max<double>(
            pool.bound,
            std::min(2 * std::min<double>(environment.budget, capacities), static_cast<double>(fitting)));
        const auto bound =
            static_cast<std::uint32_t>(std::min({capacity_[emitter].slots, allowed, 1.0 * pool.most_slots}));
        if (bound != 0) {
            const std::size_t bytes = pool.bytes_for(round_up(bound, group_size));
            if (auto made =
                    device_.reserve(pool.storage, bytes, Contents::kept, pool.bytes_for(pool.most_slots));
                !made)
                return made;
        }
        pool.next_bound = bound;
        promised += std::uint64_t{bound - std::min(bound, pool.bound)} * bytes_each;
        slots = std::max<std::size_t>(slots, bound);
        spawns = std::max(spawns, input_.spawns[emitter].size() + entries_[emitter].room);
    }
    const std::tuple<Storage&, std::size_t, Contents> needs[] = {
        {shared_.scratch.queues, entries_.back().queue + std::size_t{entries_.back().room} * words_in<Report>,
         Contents::any},
        {shared_.scratch.starts, spawns, Contents::any},
        {shared_.scratch.counts, spawns, Contents::any},
        {shared_.scratch.dead_slots, slots, Contents::any},
        {shared_.scratch.holes, slots, Contents::any},
        {shared_.scratch.targets, slots, Contents::zeroed}};
    for (const auto& [storage, words, contents] : needs) {
        if (auto made = device_.reserve_words(storage, words, contents); !made) return made;
    }
    return {};
}

Result<> GpuPools::step(const Environment& environment, bool near_budget) {
    for (std::size_t emitter = 0; emitter < pools_.size(); ++emitter) {
        if (near_budget || input_.plan.emitters[emitter].capacity != ~0U)
            sort_for_admission(input_.spawns[emitter]);
    }
    // After a step that failed, rows that have since gone out of use may still have particles to clear.
    const std::uint32_t rows = std::max(rows_, input_.rows_in_use);
    Result<> done = make_room(environment);
    if (done) done = inputs_.upload(environment, rows, entries_, &shared_.scratch.queues);
    if (done)
        done =
            device_.reserve_words(counters_, counter_words(pools_.size(), rows), Contents::kept_and_zeroed);
    if (!done) return done;
    for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter)
        set_bound(emitter, pools_[emitter].next_bound);
    rows_ = input_.rows_in_use;
    inputs_stale_ = false;
    done = bind();

    const bool reports = entries_.back().room != 0;
    if (reports) device_.clear(counters_, pools_.size() * sizeof(Header), sizeof(Header));
    for (const std::uint32_t emitter : input_.plan.order) {
        if (capacity_[emitter].slots + capacity_[emitter].events == 0) continue;
        if (auto stepped = step_emitter(emitter, environment, near_budget); !stepped) done = stepped;
    }
    shrink(large_pool);
    return done && (reports || !readback_.is_behind()) ? request_output(true) : done;
}

Result<> GpuPools::step_emitter(std::uint32_t emitter, const Environment& environment, bool near_budget) {
    const GpuTimer::Scope timed(shared_.timer, costs, costs[emitter].step_seconds);
    const auto advance = [&](bool newborn) {
        device_.bind(3, shared_.scratch.queues);
        device_.bind(6, shared_.scratch.dead_slots);
        return run(emitter,
                   (environment.host.mask() & input_.plan.emitters[emitter].values.category) != 0
                       ? Kernel::advance_among_host_fields
                       : Kernel::advance,
                   std::array{newborn ? 1U : 0U}, newborn);
    };
    Result<> done = advance(false);
    if (done) done = spawn_particles(emitter, environment, near_budget);
    if (done) done = advance(true);
    // Even after a failure, so that the next step finds the counters consistent.
    compact(emitter);
    device_.bind(0, shared_.world_live);
    device_.run(Utility::finish, {emitter, pools_[emitter].window_slots, 0});
    return done;
}

Result<> GpuPools::spawn_particles(std::uint32_t emitter, const Environment& environment, bool near_budget) {
    const Pool& pool = pools_[emitter];
    const std::uint32_t capacity = input_.plan.emitters[emitter].capacity;
    const auto from_host = static_cast<std::uint32_t>(input_.spawns[emitter].size());
    // Events come in the order of the GPU's threads, which matters only if some may be refused.
    const bool contested = near_budget || capacity != ~0U || capacity_[emitter].slots > pool.bound;
    const std::uint32_t ordered = contested && entries_[emitter].room != 0 ? 1 : 0;
    const Storage* order = &shared_.scratch.counts;  // Bound, but not read.
    if (ordered != 0) {
        const std::size_t most = from_host + entries_[emitter].room;
        if (auto bound = shared_.sorter.reserve(most); !bound) return bound;
        const auto key = shared_.sorter.bind_keys();
        device_.run(Utility::spawn_keys, {emitter, from_host}, most);
        order = &shared_.sorter.sort(emitter, most, key);
    }
    device_.bind(0, shared_.world_live);
    device_.bind(3, shared_.scratch.queues);
    device_.bind(4, shared_.scratch.starts);
    device_.bind(5, *order);
    device_.bind(7, shared_.scratch.counts);
    device_.run(Utility::admit,
                {emitter, from_host, ordered, capacity, environment.budget, pool.bound, pool.window_slots});
    return run(emitter, Kernel::birth, std::array{from_host, ordered}, true);
}

void GpuPools::compact(std::uint32_t emitter) {
    const Pool& pool = pools_[emitter];
    if (pool.bound == 0) return;
    const std::uint32_t stamp = device_.stamp();
    const auto phase = [&](std::uint32_t number, std::uint32_t from, std::uint32_t to) {
        bind_slots(0, pool, from);
        bind_slots(3, pool, to);
        // Sized for a step in which one particle in sixteen dies; with more, each thread takes several.
        device_.run(Utility::compact, {emitter, number, stamp, pool.columns, pool.window_slots, from, to},
                    pool.bound / 16);
    };
    device_.bind(4, shared_.scratch.holes);
    device_.bind(6, shared_.scratch.dead_slots);
    device_.bind(7, shared_.scratch.targets);
    phase(0, 0, 0);
    phase(1, 0, 0);
    for (std::uint32_t from = 0; from < pool.bound; from += pool.window_slots) {
        for (std::uint32_t to = 0; to <= from; to += pool.window_slots) phase(2, from, to);
    }
}

}  // namespace mote::gpu
