#include "cpu/cpu_pools.hpp"

#include <algorithm>

namespace mote::cpu {

using kernels::EmitterPlan;

namespace {

template <class T>
Table<T> survey(const std::vector<T>& records, std::span<const kernels::Row> rows) {
    using Words = std::array<std::uint32_t, kernels::words_in<T>>;
    const auto in_use = [](const kernels::Row& row) { return (row.flags & kernels::Row::vacant) == 0; };
    const auto first = static_cast<std::size_t>(std::ranges::find_if(rows, in_use) - rows.begin());
    Table<T> table{records.data(), records.data() + first, 0};
    if (first + 1 >= rows.size()) return table;

    const auto typical = std::bit_cast<Words>(records[first]);
    Words differences{};
    for (std::size_t row = first + 1; row < rows.size(); ++row) {
        if (!in_use(rows[row])) continue;
        for (std::uint32_t word = 0; word < typical.size(); ++word)
            differences[word] |= lanes::gather(&records[row], word) ^ typical[word];
    }
    for (std::size_t word = 0; word < typical.size(); ++word)
        table.varying |= (differences[word] != 0 ? 1U : 0U) << word;
    return table;
}

}  // namespace

CpuPools::CpuPools(Orders& orders, Workshop& shop) : orders_(orders), shop_(shop) {
    for (const EmitterPlan& plan : orders.plan.emitters) pools_.emplace_back(plan.columns.count, shop.memory);
    census_.live.resize(pools_.size());
    styles_.resize(pools_.size());
}

CpuPools::~CpuPools() {
    for (const Pool& pool : pools_) shop_.live -= pool.population();
}

Scope CpuPools::scope(std::uint32_t emitter) const {
    const EmitterPlan& plan = orders_.plan.emitters[emitter];
    return {.plan = &plan,
            .tables = plan.tables.data(),
            .rows = rows_,
            .styles = styles_[emitter],
            .styled = orders_.styled,
            .rotated = (orders_.row_flags & kernels::Row::rotated) != 0,
            .moving = (orders_.row_flags & kernels::Row::moving) != 0};
}

/// Whenever the world has changed the orders.
void CpuPools::survey_tables() {
    measured_ = false;
    const std::span rows = std::span(orders_.rows).first(orders_.rows_in_use);
    rows_ = survey(orders_.rows, rows);
    if (orders_.restyled) {
        for (std::size_t emitter = 0; emitter < pools_.size(); ++emitter)
            styles_[emitter] = survey(orders_.styles[emitter], rows);
    }
}

template <class Visit>
void CpuPools::for_each_block(Visit visit) {
    for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
        for (const Block block : pools_[emitter].blocks()) visit(scope(emitter), block);
    }
}

bool CpuPools::step(const Environment& environment) {
    survey_tables();
    bool had_memory = true;
    for (const std::uint32_t emitter : orders_.plan.order) {
        Pool& pool = pools_[emitter];
        std::vector<Spawn>& spawns = orders_.spawns[emitter];
        census_.live[emitter].resize(orders_.rows.size());
        if (pool.blocks().empty() && spawns.empty()) continue;

        // Deaths come first, so that they make room for this step's births.
        Scope scope = this->scope(emitter);
        scope.conditions = environment.conditions;
        scope.moving |= environment.colliders_move;
        scope.host_forces = environment.forces.data();
        scope.host_colliders = environment.colliders.data();
        advance(emitter, scope, pool.blocks(), false);

        std::uint64_t wanted = 0;
        for (const Spawn& spawn : spawns) wanted += std::min(spawn.count, scope.plan->capacity);
        const std::uint64_t room =
            environment.budget - std::min<std::uint64_t>(shop_.live, environment.budget);
        const auto allowed = static_cast<std::uint32_t>(std::min(wanted, room));
        const std::uint32_t reserved = pool.reserve(allowed);
        had_memory &= reserved == allowed;
        // Events come in an order that depends on the width of the lanes, which matters if some are refused.
        if (reserved < wanted || scope.plan->capacity != ~0U) sort_for_admission(spawns);
        advance(emitter, scope, pool.open(admit(emitter, reserved)), true);
        pool.settle(shop_.step);
    }
    census_.step = orders_.step;
    return had_memory;
}

/// Cuts the emitter's spawns down to what fits, and finds where each block's births start.
std::uint32_t CpuPools::admit(std::uint32_t emitter, std::uint32_t room) {
    std::vector<Spawn>& spawns = orders_.spawns[emitter];
    const std::uint32_t capacity = orders_.plan.emitters[emitter].capacity;
    std::uint32_t births = 0;
    Spawn* kept = spawns.data();
    shop_.cursors.clear();
    for (const Spawn& spawn : spawns) {
        std::uint32_t& live = census_.live[emitter][spawn.row];
        const std::uint32_t count =
            std::min({spawn.count, capacity - std::min(live, capacity), room - births});
        if (count < spawn.count) census_.drops.push_back({orders_.step, spawn.row, spawn.count - count});
        if (count == 0) continue;
        if (kept != &spawn) *kept = spawn;
        kept->count = count;
        for (std::size_t start; (start = shop_.cursors.size() * block_size) < births + count;) {
            shop_.cursors.push_back({kept, static_cast<std::uint32_t>(start - births)});
        }
        ++kept;
        live += count;
        births += count;
    }
    shop_.live += births;
    return births;
}

void CpuPools::advance(std::uint32_t emitter, const Scope& scope, std::span<Block> blocks, bool newborn) {
    if (blocks.empty()) return;
    // A job should take some tens of microseconds, to be worth waking a thread for.
    const std::size_t grain = scope.plan->substeps ? 2 : newborn ? 8 : 128;
    const std::size_t jobs = shop_.workers.jobs(blocks.size(), grain);
    shop_.sinks.resize(std::max(shop_.sinks.size(), jobs));
    shop_.counts_before.resize(blocks.size());
    shop_.workers.run(blocks.size(), grain, [&](std::size_t job, std::size_t first, std::size_t last) {
        EventSink& sink = shop_.sinks[job];
        sink.spawns.clear();
        sink.reports.clear();
        for (std::size_t index = first; index < last; ++index) {
            Block& block = blocks[index];
            shop_.counts_before[index] = block.count;
            if (newborn) shop_.step.give_birth(scope, block, shop_.cursors[index], sink);
            block.count = shop_.step.advance(scope, block, newborn, sink);
        }
    });

    // Results merge in block order, whichever thread came first.
    std::uint32_t* live = census_.live[emitter].data();
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const std::uint32_t* rows = blocks[index].words + std::size_t{kernels::column::row} * block_size;
        const std::uint32_t before = shop_.counts_before[index];
        const std::uint32_t after = blocks[index].count;
        for (std::uint32_t slot = after; slot < before; ++slot) --live[rows[slot]];
        shop_.live -= before - after;
    }
    for (const EventSink& sink : std::span(shop_.sinks).first(jobs)) {
        for (const auto& [child, spawn] : sink.spawns) orders_.spawns[child].push_back(spawn);
        census_.reports.insert(census_.reports.end(), sink.reports.begin(), sink.reports.end());
    }
}

Result<> CpuPools::translate(kernels::Vec3<float> by) {
    survey_tables();
    for_each_block([&](const Scope& scope, Block block) { shop_.step.translate(scope, block, by); });
    return {};
}

Result<> CpuPools::rebase() {
    survey_tables();
    for_each_block(shop_.step.rebase);
    return {};
}

Footprint CpuPools::footprint() const {
    Footprint sum;
    for (const Pool& pool : pools_) {
        sum = {sum.live + pool.population(), sum.slots + pool.slots(), sum.bytes + pool.bytes()};
    }
    return sum;
}

std::optional<Extent> CpuPools::extent(std::uint32_t row, std::uint64_t since) {
    if (census_.step < since || census_.live_in(row) == 0) return std::nullopt;
    if (!measured_) {
        extents_.assign(orders_.rows_in_use, Extent::none());
        for_each_block([&](const Scope& scope, Block block) {
            shop_.read.measure(scope, block, true, extents_.data());
        });
        measured_ = true;
    }
    return extents_[row];
}

Result<> CpuPools::snapshot(std::uint32_t emitter, std::uint32_t row, std::vector<Snapshot>& particles) {
    particles.clear();
    const auto found = std::make_unique_for_overwrite<Snapshot[]>(block_size);
    for (const Block block : pools_[emitter].blocks())
        particles.insert(particles.end(), found.get(),
                         shop_.read.snapshot(scope(emitter), block, row, found.get()));
    return {};
}

}  // namespace mote::cpu
