#include "cpu/job_list.hpp"

#include "backend/footprint.hpp"

namespace mote::cpu {
namespace {

/// A share of work should take some microseconds, to be worth handing to a thread. It is counted in
/// closed-form particles that age.
constexpr std::size_t least_work = std::size_t{96} * chunk_size;

std::size_t work_of(const KernelInputs& inputs, const Passage& passage, std::size_t particles) {
    constexpr std::size_t setting_up = 1024;
    const bool slow = inputs.plan->substeps || passage.near_host || passage.newborn;
    return setting_up + particles * (slow ? 48 : 1);
}

}  // namespace

void JobList::add(const KernelInputs& inputs, std::span<Chunk> chunks, const Passage& passage,
                  const BirthCursor* cursors) {
    const std::size_t most = workers_.has_threads()
                                 ? std::max<std::size_t>(least_work / work_of(inputs, passage, chunk_size), 1)
                                 : chunks.size();
    for (std::size_t first = 0; first < chunks.size(); first += most) {
        jobs_.emplace_back(&inputs, chunks.subspan(first, std::min(most, chunks.size() - first)), passage,
                           passage.newborn ? cursors + first : nullptr);
    }
}

void JobList::run(std::uint32_t first) {
    const std::span<const Job> jobs = std::span(jobs_).subspan(first);
    if (jobs.empty()) return;
    const std::size_t sinks = workers_.has_threads() ? jobs.size() : 1;
    if (sinks_.size() < first + sinks) sinks_.resize(first + sinks);
    for (EventSink& sink : std::span(sinks_).subspan(first, sinks)) {
        sink.deaths.clear();
        sink.spawns.clear();
        sink.reports.clear();
    }
    const auto run_job = [&](const Job& job, EventSink& sink) {
        for (std::size_t index = 0; index < job.chunks.size(); ++index) {
            if (job.passage.newborn)
                kernels_.init_particles(*job.inputs, job.chunks[index], job.cursors[index], sink);
            kernels_.advance(*job.inputs, job.chunks[index], job.passage, sink);
        }
    };
    if (sinks == 1) {
        for (const Job& job : jobs) run_job(job, sinks_[first]);
        return;
    }

    std::size_t work = 0;
    for (const Job& job : jobs)
        work += work_of(*job.inputs, job.passage, job.chunks.size() * job.chunks[0].count);
    workers_.run(jobs.size(), std::max<std::size_t>(jobs.size() * least_work / work, 1),
                 [&](std::size_t, std::size_t from, std::size_t to) {
                     for (std::size_t index = from; index < to; ++index)
                         run_job(jobs[index], sinks_[first + index]);
                 });
}

std::span<const EventSink> JobList::events(Range jobs) const {
    if (jobs.first == jobs.end) return {};
    return std::span(sinks_).subspan(jobs.first, workers_.has_threads() ? jobs.end - jobs.first : 1);
}

std::size_t JobList::bytes() const {
    std::size_t bytes = footprint(jobs_, sinks_);
    for (const EventSink& sink : sinks_) bytes += footprint(sink.deaths, sink.spawns, sink.reports);
    return bytes;
}

void JobList::release() {
    mote::release(jobs_, sinks_);
}

}  // namespace mote::cpu
