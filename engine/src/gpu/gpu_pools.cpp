// An effect's buffers and shaders, and the ways to read them. gpu_step.cpp has the step.

#include "gpu/gpu_pools.hpp"

#include <algorithm>

namespace mote::gpu {

GpuPools::GpuPools(StepInput& input, SharedState& shared)
    : input_(input),
      shared_(shared),
      device_(shared.device),
      entries_(input.plan.emitters.size() + 1),
      inputs_(device_, input),
      capacity_(input.plan.emitters.size()),
      readback_(device_, capacity_, input) {
    for (const kernels::EmitterPlan& plan : input.plan.emitters) {
        const std::size_t blocks =
            device_.block_size() / bytes_in(std::size_t{plan.columns.count} * group_size);
        const std::size_t window = std::min<std::size_t>(blocks * group_size, device_.most_threads());
        // Sorting and compaction see a word for each slot, all at once.
        const std::size_t most =
            std::min(window * most_windows, device_.block_size() / bytes_in(group_size) * group_size);
        pools_.push_back(
            {plan.columns.count, static_cast<std::uint32_t>(window), static_cast<std::uint32_t>(most)});
    }
}

GpuPools::~GpuPools() {
    for (const Pool& pool : pools_) {
        shared_.slots -= pool.bound;
        shared_.budgeted_bytes -= pool.budgeted_bytes;
    }
    shared_.recount = true;
}

Result<GLuint> GpuPools::program(std::uint32_t emitter, Kernel kernel) {
    GLuint& known = pools_[emitter].programs[static_cast<std::size_t>(kernel)];
    if (known != 0) return known;
    Result<GLuint> made = device_.program(source_of(kernel, input_.plan.emitters[emitter]));
    if (made) known = *made;
    return made;
}

Result<> GpuPools::prepare() {
    return device_.visit([&]() -> Result<> {
        for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
            for (std::size_t index = 0; index < static_cast<std::size_t>(Kernel::count); ++index) {
                const auto kernel = static_cast<Kernel>(index);
                if (kernel == Kernel::read_particles || !uses(input_.plan.emitters[emitter], kernel))
                    continue;
                if (const auto made = program(emitter, kernel); !made) return made.error();
            }
        }
        return device_.prepare_utilities();
    });
}

void GpuPools::replan() {
    for (Pool& pool : pools_) pool.programs = {};
    inputs_.replan();
    capacity_.replan();
    inputs_stale_ = true;
}

Result<> GpuPools::bind() {
    if (counters_.bytes == 0) return {};
    if (inputs_stale_) {
        if (auto uploaded = inputs_.upload({}, rows_, entries_, nullptr); !uploaded) return uploaded;
        inputs_stale_ = false;
    }
    device_.bind(1, inputs_.storage());
    device_.bind(2, counters_);
    return {};
}

void GpuPools::bind_slots(GLuint binding, const Pool& pool, std::uint32_t first) {
    device_.bind(binding, pool.storage, pool.bytes_for(first), pool.bytes_for(pool.window_slots));
}

Result<> GpuPools::run(std::uint32_t emitter, Kernel kernel, Device::Words given, bool newborn) {
    const Pool& pool = pools_[emitter];
    if (pool.bound == 0) return {};
    const Result<GLuint> shader = program(emitter, kernel);
    if (!shader) return shader.error();
    std::array<std::uint32_t, 24> arguments{emitter, 0, pool.window_slots};
    std::ranges::copy(given, arguments.begin() + 3);
    std::size_t command =
        emitter * sizeof(Header) + (newborn ? offsetof(Header, newborn) : offsetof(Header, living));
    for (std::uint32_t& first = arguments[1]; first < pool.bound; first += pool.window_slots) {
        bind_slots(0, pool, first);
        device_.dispatch(*shader, arguments, counters_, command);
        command += sizeof(DispatchCommand);
    }
    return {};
}

Result<> GpuPools::run_on_all(Kernel kernel, Device::Words given) {
    Result<> done = bind();
    for (std::uint32_t emitter = 0; done && emitter < pools_.size(); ++emitter) {
        if (uses(input_.plan.emitters[emitter], kernel)) done = run(emitter, kernel, given);
    }
    return done;
}

Result<> GpuPools::rebase() {
    inputs_stale_ = true;
    return device_.visit([&] { return run_on_all(Kernel::rebase); });
}

Result<> GpuPools::translate(kernels::Vec3<float> by) {
    inputs_stale_ = true;
    readback_.translate(by);
    late_bounds_.forget();
    return device_.visit(
        [&] { return run_on_all(Kernel::translate, std::bit_cast<std::array<std::uint32_t, 3>>(by)); });
}

std::span<const ClumpBounds> GpuPools::clump_bounds(std::uint32_t emitter, Fit /*fit*/) {
    measure_clumps();
    return late_bounds_.of(emitter, input_, readback_.clumps, capacity_.totals().ticks);
}

std::optional<Extent> GpuPools::extent(std::uint32_t row, std::uint64_t since) {
    if (!std::exchange(measures_, true)) requested_step_ = 0;
    return readback_.extent(row, since);
}

Result<> GpuPools::request_output(bool with_reports) {
    if (measures_) {
        if (auto made = device_.reserve_words(extents_, std::size_t{rows_} * words_in<Extent>); !made)
            return made;
        device_.clear(extents_, 0, extents_.bytes);
        device_.bind(4, extents_);
        if (auto measured = run_on_all(Kernel::measure); !measured) return measured;
    }
    if (measures_clumps_) {
        const auto sites = static_cast<std::uint32_t>(input_.sites.size());
        const std::uint32_t words = (sites + rows_) * words_in<ClumpBounds>;
        Result<> done = device_.reserve_words(shared_.scratch.clump_bounds, pools_.size() * words);
        if (done) done = bind();
        if (!done) return done;
        device_.clear(shared_.scratch.clump_bounds, 0, bytes_in(pools_.size() * words));
        device_.bind(4, shared_.scratch.clump_bounds);
        for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
            const GpuTimer::Scope timed(shared_.timer, costs, costs[emitter].extract_seconds);
            if (auto measured = run(emitter, Kernel::bound, std::array{sites, emitter * words}); !measured)
                return measured;
        }
    }
    const Entry& reports = entries_.back();
    Result<> requested =
        readback_.request({counters_, rows_, measures_ ? &extents_ : nullptr,
                           measures_clumps_ ? &shared_.scratch.clump_bounds : nullptr, shared_.scratch.queues,
                           reports.queue, with_reports ? reports.room : 0});
    if (requested) requested_step_ = input_.step;
    return requested;
}

Result<> GpuPools::collect_last_output(bool wait) {
    if (counters_.bytes == 0) return {};
    return device_.visit([&] {
        Result<> done = requested_step_ != input_.step ? request_output(false) : Result<>();
        readback_.collect(wait);
        if (wait) shared_.timer.collect(true);
        return done;
    });
}

void GpuPools::poll() {
    if (readback_.output.step != input_.step) collect_last_output(false);
    visit_to_shrink(large_pool);
}

Result<> GpuPools::synchronize() {
    return collect_last_output(true);
}

std::uint32_t GpuPools::population(std::uint32_t emitter) {
    if (readback_.output.step != input_.step && !synchronize()) return 0;
    return readback_.population(emitter);
}

Result<> GpuPools::read_particles(std::uint32_t emitter, std::uint32_t row,
                                  std::vector<ParticleRecord>& particles) {
    if (auto waited = synchronize(); !waited) return waited;
    particles.resize(population(emitter));
    if (particles.empty()) return {};
    return device_.visit([&]() -> Result<> {
        const Pool& pool = pools_[emitter];
        const auto count = static_cast<std::uint32_t>(particles.size());
        const std::uint32_t at_once = std::min<std::size_t>(
            {pool.window_slots, device_.block_size() / (group_size * sizeof(ParticleRecord)) * group_size,
             1U << 20U});
        const Result<GLuint> shader = program(emitter, Kernel::read_particles);
        if (!shader) return shader.error();
        if (auto bound = bind(); !bound) return bound;
        if (auto made = device_.reserve_words(
                shared_.scratch.records, std::size_t{std::min(count, at_once)} * words_in<ParticleRecord>);
            !made) {
            return made;
        }
        device_.bind(4, shared_.scratch.records);
        ++device_.counters.waits;
        for (std::uint32_t first = 0; first < count; first += at_once) {
            const std::span share = std::span(particles).subspan(first, std::min(count - first, at_once));
            bind_slots(0, pool, first);
            device_.dispatch(*shader, std::array{emitter, first, at_once},
                             round_up(share.size(), group_size) / group_size);
            device_.read(shared_.scratch.records.buffer, 0, std::as_writable_bytes(share));
        }
        std::erase_if(particles, [&](const ParticleRecord& each) { return each.row != row; });
        return {};
    });
}

}  // namespace mote::gpu
