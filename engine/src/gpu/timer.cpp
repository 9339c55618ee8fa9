#include "gpu/timer.hpp"

#include <algorithm>

namespace mote::gpu {

GpuTimer::Scope::Scope(GpuTimer& timer, const std::shared_ptr<EmitterCosts[]>& costs, StepTotal& total) {
    // A host that draws on without a step would otherwise gather queries without end.
    constexpr std::size_t most_pending = 1U << 16U;
    if (!timer.profiler_.on || timer.pending_.size() >= most_pending) return;
    if (timer.spare_.empty()) timer.spare_.push_back({gl::Query(timer.gl_), gl::Query(timer.gl_)});
    Timing& timing = timer.pending_.emplace_back(std::move(timer.spare_.back()));
    timer.spare_.pop_back();
    timing.total = {costs, &total};
    timing.step = timer.profiler_.step;
    timer.gl_.QueryCounter(timing.start, GL_TIMESTAMP);
    timer_ = &timer;
}

GpuTimer::Scope::~Scope() {
    if (timer_ != nullptr) timer_->gl_.QueryCounter(timer_->pending_.back().end, GL_TIMESTAMP);
}

void GpuTimer::collect(bool wait) {
    const auto read = [&](GLuint query, GLenum what) {
        GLuint64 value = 0;
        gl_.GetQueryObjectui64v(query, what, &value);
        return value;
    };
    while (!pending_.empty()) {
        const std::uint64_t step = pending_.front().step;
        const auto end =
            std::ranges::find_if(pending_, [&](const Timing& timing) { return timing.step != step; });
        // Queries become available in order.
        if (!wait && (step == profiler_.step || read(end[-1].end, GL_QUERY_RESULT_AVAILABLE) == 0)) return;
        for (auto count = end - pending_.begin(); count > 0; --count) {
            Timing& timing = pending_.front();
            const GLuint64 nanoseconds =
                read(timing.end, GL_QUERY_RESULT) - read(timing.start, GL_QUERY_RESULT);
            std::exchange(timing.total, {})->add(step, static_cast<double>(nanoseconds) * 1e-9);
            spare_.push_back(std::move(timing));
            pending_.pop_front();
        }
        profiler_.timed_step = step;
    }
}

}  // namespace mote::gpu
