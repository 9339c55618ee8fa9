#include "gpu/late_bounds.hpp"

#include "backend/bounds_estimate.hpp"

namespace mote::gpu {
namespace {

/// After so many seconds, an estimate is likely to be better than a measurement.
constexpr float most_delay = 0.5f;

/// The clump's number in the measurement, if its particles were there.
std::optional<std::uint32_t> find_measured(const StepInput& input, const MeasuredClumps& measured,
                                           std::uint32_t clump, std::uint32_t row) {
    if (measured.step < input.start_steps[row]) return std::nullopt;
    if (clump < input.sites.size())
        return clump < measured.sites && input.sites[clump].first_step <= measured.step ? std::optional(clump)
                                                                                        : std::nullopt;
    return measured.sites + row < measured.clumps ? std::optional(measured.sites + row) : std::nullopt;
}

}  // namespace

std::span<const ClumpBounds> LateBounds::of(std::uint32_t emitter, const StepInput& input,
                                            const MeasuredClumps& measured, std::uint64_t ticks) {
    const std::size_t emitters = input.plan.emitters.size();
    const std::size_t clumps = input.clumps();
    if (step_ != input.step || measured_step_ != measured.step) {
        bounds_.assign(emitters * clumps, ClumpBounds::none());
        const auto delay =
            static_cast<float>(static_cast<double>(ticks - measured.ticks) * kernels::clock_tick);
        std::array<ClumpBounds, limits::emitters> all;
        const std::span own = std::span(all).first(emitters);
        for (std::uint32_t clump = 0; clump < clumps; ++clump) {
            const std::uint32_t row = input.row_of_clump(clump);
            if (row == Site::unused) continue;
            const auto then = delay <= most_delay ? find_measured(input, measured, clump, row) : std::nullopt;
            for (std::size_t index = 0; index < emitters; ++index)
                own[index] = then ? measured.bounds[index * measured.clumps + *then] : ClumpBounds::none();
            if (measured.step != input.step) {
                const kernels::InstanceRecord& instance = input.rows[row];
                estimate_bounds(input.plan, instance,
                                clump < input.sites.size() ? input.sites[clump].position : instance.position,
                                delay, own);
            }
            for (std::size_t index = 0; index < emitters; ++index)
                bounds_[index * clumps + clump] = own[index];
        }
        step_ = input.step;
        measured_step_ = measured.step;
    }
    return std::span(bounds_).subspan(emitter * clumps, clumps);
}

}  // namespace mote::gpu
