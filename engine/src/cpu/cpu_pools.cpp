#include "cpu/cpu_pools.hpp"

#include <algorithm>

namespace mote::cpu {

using kernels::EmitterPlan;

namespace {

template <class T>
Table<T> find_varying_words(const std::vector<T>& records, std::span<const kernels::InstanceRecord> rows) {
    using Words = std::array<std::uint32_t, kernels::words_in<T>>;
    const auto in_use = [](const kernels::InstanceRecord& row) {
        return (row.flags & kernels::InstanceRecord::vacant) == 0;
    };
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

CpuPools::CpuPools(StepInput& input, SharedState& shared) : input_(input), shared_(shared) {
    for (const EmitterPlan& plan : input.plan.emitters)
        pools_.emplace_back(plan.columns.count, shared.memory);
    output_.live.resize(pools_.size());
    params_.resize(pools_.size());
}

CpuPools::~CpuPools() {
    for (const Pool& pool : pools_) shared_.live -= pool.population();
}

KernelInputs CpuPools::inputs(std::uint32_t emitter) const {
    const EmitterPlan& plan = input_.plan.emitters[emitter];
    return {.plan = &plan,
            .tables = plan.tables.data(),
            .rows = rows_,
            .params = params_[emitter],
            .size_or_tint = input_.size_or_tint,
            .rotated = (input_.row_flags & kernels::InstanceRecord::rotated) != 0,
            .moving = (input_.row_flags & kernels::InstanceRecord::moving) != 0};
}

/// Whenever the world has changed the StepInput.
void CpuPools::refresh_tables() {
    measured_ = false;
    const std::span rows = std::span(input_.rows).first(input_.rows_in_use);
    rows_ = find_varying_words(input_.rows, rows);
    if (input_.params_changed) {
        for (std::size_t emitter = 0; emitter < pools_.size(); ++emitter)
            params_[emitter] = find_varying_words(input_.params[emitter], rows);
    }
}

template <class Visit>
void CpuPools::for_each_chunk(Visit visit) {
    for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
        for (const Chunk chunk : pools_[emitter].chunks()) visit(inputs(emitter), chunk);
    }
}

bool CpuPools::step(const Environment& environment) {
    refresh_tables();
    bool had_memory = true;
    for (const std::uint32_t emitter : input_.plan.order) {
        Pool& pool = pools_[emitter];
        std::vector<Spawn>& spawns = input_.spawns[emitter];
        output_.live[emitter].resize(input_.rows.size());
        if (pool.chunks().empty() && spawns.empty()) continue;

        // Deaths come first, so that they make room for this step's births.
        KernelInputs inputs = this->inputs(emitter);
        inputs.conditions = environment.conditions;
        inputs.moving |= environment.colliders_move;
        inputs.host_forces = environment.forces.data();
        inputs.host_colliders = environment.colliders.data();
        advance(emitter, inputs, pool.chunks(), false);

        std::uint64_t wanted = 0;
        for (const Spawn& spawn : spawns) wanted += std::min(spawn.count, inputs.plan->capacity);
        const std::uint64_t room =
            environment.budget - std::min<std::uint64_t>(shared_.live, environment.budget);
        const auto allowed = static_cast<std::uint32_t>(std::min(wanted, room));
        const std::uint32_t reserved = pool.reserve(allowed);
        had_memory &= reserved == allowed;
        // Events come in an order that depends on the width of the lanes, which matters if some are refused.
        if (reserved < wanted || inputs.plan->capacity != ~0U) sort_for_admission(spawns);
        advance(emitter, inputs, pool.open(admit(emitter, reserved)), true);
        pool.compact(shared_.step);
    }
    output_.step = input_.step;
    return had_memory;
}

/// Cuts the emitter's spawns down to what fits, and finds where each chunk's births start.
std::uint32_t CpuPools::admit(std::uint32_t emitter, std::uint32_t room) {
    std::vector<Spawn>& spawns = input_.spawns[emitter];
    const std::uint32_t capacity = input_.plan.emitters[emitter].capacity;
    std::uint32_t births = 0;
    Spawn* kept = spawns.data();
    shared_.cursors.clear();
    for (const Spawn& spawn : spawns) {
        std::uint32_t& live = output_.live[emitter][spawn.row];
        const std::uint32_t count =
            std::min({spawn.count, capacity - std::min(live, capacity), room - births});
        if (count < spawn.count) output_.drops.push_back({input_.step, spawn.row, spawn.count - count});
        if (count == 0) continue;
        if (kept != &spawn) *kept = spawn;
        kept->count = count;
        for (std::size_t start; (start = shared_.cursors.size() * chunk_size) < births + count;) {
            shared_.cursors.push_back({kept, static_cast<std::uint32_t>(start - births)});
        }
        ++kept;
        live += count;
        births += count;
    }
    shared_.live += births;
    return births;
}

void CpuPools::advance(std::uint32_t emitter, const KernelInputs& inputs, std::span<Chunk> chunks,
                       bool newborn) {
    if (chunks.empty()) return;
    // A job should take some tens of microseconds, to be worth waking a thread for.
    const std::size_t grain = inputs.plan->substeps ? 2 : newborn ? 8 : 128;
    const std::size_t jobs = shared_.workers.jobs(chunks.size(), grain);
    shared_.sinks.resize(std::max(shared_.sinks.size(), jobs));
    shared_.counts_before.resize(chunks.size());
    shared_.workers.run(chunks.size(), grain, [&](std::size_t job, std::size_t first, std::size_t last) {
        EventSink& sink = shared_.sinks[job];
        sink.spawns.clear();
        sink.reports.clear();
        for (std::size_t index = first; index < last; ++index) {
            Chunk& chunk = chunks[index];
            shared_.counts_before[index] = chunk.count;
            if (newborn) shared_.step.init_particle(inputs, chunk, shared_.cursors[index], sink);
            chunk.count = shared_.step.advance(inputs, chunk, newborn, sink);
        }
    });

    // Results merge in chunk order, whichever thread came first.
    std::uint32_t* live = output_.live[emitter].data();
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        const std::uint32_t* rows = chunks[index].words + std::size_t{kernels::column::row} * chunk_size;
        const std::uint32_t before = shared_.counts_before[index];
        const std::uint32_t after = chunks[index].count;
        for (std::uint32_t slot = after; slot < before; ++slot) --live[rows[slot]];
        shared_.live -= before - after;
    }
    for (const EventSink& sink : std::span(shared_.sinks).first(jobs)) {
        for (const auto& [child, spawn] : sink.spawns) input_.spawns[child].push_back(spawn);
        output_.reports.insert(output_.reports.end(), sink.reports.begin(), sink.reports.end());
    }
}

Result<> CpuPools::translate(kernels::Vec3<float> by) {
    refresh_tables();
    for_each_chunk(
        [&](const KernelInputs& inputs, Chunk chunk) { shared_.step.translate(inputs, chunk, by); });
    return {};
}

Result<> CpuPools::rebase() {
    refresh_tables();
    for_each_chunk(shared_.step.rebase);
    return {};
}

MemoryUsage CpuPools::usage() const {
    MemoryUsage sum;
    for (const Pool& pool : pools_) {
        sum = {sum.live + pool.population(), sum.slots + pool.slots(), sum.bytes + pool.bytes()};
    }
    return sum;
}

std::optional<Extent> CpuPools::extent(std::uint32_t row, std::uint64_t since) {
    if (output_.step < since || output_.live_in(row) == 0) return std::nullopt;
    if (!measured_) {
        extents_.assign(input_.rows_in_use, Extent::none());
        for_each_chunk([&](const KernelInputs& inputs, Chunk chunk) {
            shared_.read.measure(inputs, chunk, true, extents_.data());
        });
        measured_ = true;
    }
    return extents_[row];
}

Result<> CpuPools::read_particles(std::uint32_t emitter, std::uint32_t row,
                                  std::vector<ParticleRecord>& particles) {
    particles.clear();
    const auto found = std::make_unique_for_overwrite<ParticleRecord[]>(chunk_size);
    for (const Chunk chunk : pools_[emitter].chunks())
        particles.insert(particles.end(), found.get(),
                         shared_.read.read_particles(inputs(emitter), chunk, row, found.get()));
    return {};
}

}  // namespace mote::cpu
