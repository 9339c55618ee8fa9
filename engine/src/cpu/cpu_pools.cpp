// An effect's pools, and the ways to read them. cpu_step.cpp has the step.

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
    Table<T> table{records.data(), records.data() + first, 0, static_cast<std::uint32_t>(records.size() - 1)};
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
    emitters_.reserve(input.plan.emitters.size());
    for (const EmitterPlan& plan : input.plan.emitters)
        emitters_.push_back({Pool(plan.columns, shared.store)});
    output_.live.resize(emitters_.size());
}

CpuPools::~CpuPools() {
    for (const EmitterState& state : emitters_) {
        shared_.live -= state.pool.population();
        shared_.budgeted_bytes -= state.budgeted_bytes;
    }
}

void CpuPools::count_bytes(std::uint32_t emitter, std::uint64_t particles) {
    const std::uint64_t bytes = particles * input_.plan.emitters[emitter].bytes_each;
    shared_.budgeted_bytes += bytes - std::exchange(emitters_[emitter].budgeted_bytes, bytes);
}

KernelInputs CpuPools::inputs(std::uint32_t emitter) const {
    const EmitterPlan& plan = input_.plan.emitters[emitter];
    return {.plan = &plan,
            .tables = plan.tables.data(),
            .rows = rows_,
            .params = emitters_[emitter].inputs.params,
            .size_or_tint = input_.size_or_tint,
            .rotated = (input_.row_flags & kernels::InstanceRecord::rotated) != 0,
            .moving = (input_.row_flags & kernels::InstanceRecord::moving) != 0,

            .turning = (input_.row_flags & kernels::InstanceRecord::turning) != 0,
            .mirrors = input_.mirrors,
            .clears = input_.clears,
            .sites = static_cast<std::uint32_t>(input_.sites.size()),
            .ring_clock = emitters_[emitter].inputs.ring_clock};
}

/// Whenever the world has changed the StepInput.
void CpuPools::refresh_tables() {
    measured_ = false;
    const std::span rows = std::span(input_.rows).first(input_.rows_in_use);
    rows_ = find_varying_words(input_.rows, rows);
    if (!input_.params_changed && !input_.plan.own_clocks) return;
    for (std::size_t emitter = 0; emitter < emitters_.size(); ++emitter) {
        if (input_.params_changed || input_.plan.emitters[emitter].own_clock)
            emitters_[emitter].inputs.params = find_varying_words(input_.params[emitter], rows);
    }
}

void CpuPools::forget_bounds() {
    refresh_tables();
    for (EmitterState& state : emitters_) {
        state.tracker.forget();
        state.pool.drop_stamps();
    }
}

template <class Visit>
void CpuPools::for_each_chunk(Visit visit) {
    for (std::uint32_t emitter = 0; emitter < emitters_.size(); ++emitter) {
        for (const Pool::List& list : emitters_[emitter].pool.lists()) {
            for (const Chunk& chunk : list.chunks) visit(inputs(emitter), chunk);
        }
    }
}

Result<> CpuPools::translate(kernels::Vec3<float> by) {
    forget_bounds();
    for_each_chunk(
        [&](const KernelInputs& inputs, Chunk chunk) { shared_.step.translate(inputs, chunk, by); });
    return {};
}

Result<> CpuPools::rebase() {
    forget_bounds();
    for_each_chunk(shared_.step.rebase);
    return {};
}

MemoryUsage CpuPools::usage(std::uint32_t emitter) const {
    const Pool& pool = emitters_[emitter].pool;
    return {pool.population(), pool.slots(), pool.bytes()};
}

std::size_t CpuPools::overhead() const {
    std::size_t bytes =
        sizeof *this + footprint(emitters_, extents_, output_.live, output_.drops, output_.reports);
    for (const EmitterState& state : emitters_)
        bytes += state.pool.overhead() + state.tracker.bytes() + footprint(state.near_rows);
    return bytes;
}

std::span<const ClumpBounds> CpuPools::clump_bounds(std::uint32_t emitter, Fit fit) {
    const CpuTimer timer(shared_.profiler, costs[emitter].extract_seconds);
    return emitters_[emitter].tracker.bounds(subject(emitter, inputs(emitter)), fit);
}

std::optional<Extent> CpuPools::extent(std::uint32_t row, std::uint64_t since) {
    if (output_.step < since || output_.live_in(row) == 0) return std::nullopt;
    if (!measured_) {
        extents_.assign(input_.rows_in_use, Extent::none());
        for_each_chunk([&](const KernelInputs& inputs, Chunk chunk) {
            shared_.read.measure(inputs, chunk, extents_.data());
        });
        measured_ = true;
    }
    return extents_[row];
}

Result<> CpuPools::read_particles(std::uint32_t emitter, std::uint32_t row,
                                  std::vector<ParticleRecord>& particles) {
    particles.clear();
    const auto found = std::make_unique_for_overwrite<ParticleRecord[]>(chunk_size);
    for (const Pool::List& list : emitters_[emitter].pool.lists()) {
        if (list.row != row && list.row != mixed_rows) continue;
        for (const Chunk& chunk : list.chunks)
            particles.insert(particles.end(), found.get(),
                             shared_.read.read_particles(inputs(emitter), chunk, row, found.get()));
    }
    return {};
}

Result<std::vector<std::uint32_t>> CpuPools::read_columns(std::uint32_t emitter) {
    const std::size_t columns = input_.plan.emitters[emitter].columns.count;
    std::vector<std::uint32_t> words;
    words.reserve(emitters_[emitter].pool.population() * columns);
    for (const Pool::List& list : emitters_[emitter].pool.lists()) {
        for (const Chunk& chunk : list.chunks) {
            for (std::size_t slot = 0; slot < chunk.count; ++slot) {
                const std::uint32_t left = chunk.column(kernels::column::ticks_left)[slot] - chunk.elapsed;
                if (lanes::as_int(left) < fewest_ticks_left(input_.plan.emitters[emitter].columns)) continue;
                for (std::size_t column = 0; column < columns; ++column)
                    words.push_back(column == kernels::column::ticks_left ? left
                                                                          : chunk.column(column)[slot]);
            }
        }
    }
    return words;
}

Result<> CpuPools::load_columns(std::span<const std::vector<std::uint32_t>> particles) {
    for (std::uint32_t emitter = 0; emitter < emitters_.size(); ++emitter) {
        const std::size_t columns = input_.plan.emitters[emitter].columns.count;
        const std::span<const std::uint32_t> words = particles[emitter];
        const auto row_at = [&](std::size_t first) {
            return kernels::row_of(words[first + kernels::column::owner]);
        };
        Pool& pool = emitters_[emitter].pool;
        std::vector<std::uint32_t>& live = output_.live[emitter];
        live.resize(input_.rows.size());
        for (std::size_t first = 0; first < words.size(); first += columns) ++live[row_at(first)];
        for (std::size_t first = 0; first < words.size(); first += columns) {
            const std::uint32_t list = pool.list_for(row_at(first), live[row_at(first)]);
            std::vector<Chunk>& chunks = pool.lists()[list].chunks;
            if (!chunks.empty() && chunks.back().count < chunk_size) {
                ++chunks.back().count;
            } else if (pool.reserve(1) == 1) {
                pool.open(list, 1);
            } else {
                return Error{"out of memory for a copy of the particles", Error::Kind::out_of_memory};
            }
            for (std::size_t column = 0; column < columns; ++column)
                chunks.back().column(column)[chunks.back().count - 1] = words[first + column];
            chunks.back().moving = true;  // Until the next step has looked for disturbed ones.
        }
        pool.compact_all(shared_.step);
        shared_.live += pool.population();
        count_bytes(emitter, pool.population());
    }
    output_.step = input_.step;
    refresh_tables();
    return {};
}

}  // namespace mote::cpu
