#include "cpu/view_work.hpp"

namespace mote::cpu {
namespace {

// Work is counted in particles.
constexpr std::size_t least_work = 4096;
constexpr std::size_t most_jobs = 12;
/// A source can be shared out chunk by chunk from this size on.
constexpr std::size_t large = std::size_t{64} * chunk_size;

std::size_t work_of(std::size_t particles) {
    constexpr std::size_t setting_up = 64;
    return particles + setting_up;
}

}  // namespace

std::size_t ViewWork::bytes() const {
    std::size_t bytes = together_.bytes() + footprint(sources_, batches_);
    for (const Workspace& workspace : apart_) bytes += sizeof workspace + workspace.bytes();
    return bytes;
}

void ViewWork::measure(std::span<const BatchSource* const> sources) {
    // The profiler's timers are for one thread.
    if (!shared_.workers.has_threads() || shared_.profiler.on || sources.empty()) return;
    std::size_t work = 0;
    for (const BatchSource* source : sources) work += work_of(source->pools->population(source->emitter));
    shared_.workers.run(sources.size(), std::max<std::size_t>(sources.size() * least_work / work, 1),
                        [&](std::size_t, std::size_t first, std::size_t last) {
                            for (const BatchSource* source : sources.subspan(first, last - first))
                                source->pools->clump_bounds(source->emitter, Fit::tight);
                        });
}

/// Gives each wanted source that has draws to a workspace.
template <class Wanted>
void ViewWork::divide(const DrawPlan& plan, Wanted wanted) {
    sources_.clear();
    for (std::uint32_t index = 0; index < plan.sources.size(); ++index) {
        if (plan.sources[index].draws != 0 && wanted(index)) sources_.push_back(index);
    }
    together_.sources = sources_;
    jobs_ = 0;
    if (!shared_.workers.has_threads() || shared_.profiler.on) return;

    const auto work_in = [&](std::uint32_t index) {
        return work_of(most_selected(plan, plan.sources[index]));
    };
    std::size_t all = 0;
    for (const std::uint32_t index : sources_) all += work_in(index);
    const auto is_large = [&](std::uint32_t index) { return work_in(index) >= std::max(large, all / 4); };
    auto rest = sources_.begin();
    for (auto each = rest; each != sources_.end(); ++each) {
        if (is_large(*each)) std::rotate(rest++, each, each + 1);
    }

    std::size_t work = 0;
    for (auto first = rest, next = rest; next != sources_.end();) {
        work += work_in(*next++);
        if (work < std::max(least_work, all / most_jobs) && next != sources_.end()) continue;
        if (jobs_ == apart_.size()) apart_.emplace_back(shared_, alone_);
        apart_[jobs_++].sources = {std::exchange(first, next), next};
        work = 0;
    }
    if (jobs_ == 1) jobs_ = 0;
    if (jobs_ != 0) together_.sources = {sources_.begin(), rest};
}

template <class Job>
void ViewWork::run_jobs(Job job) {
    shared_.workers.run(jobs_, 1, [&](std::size_t, std::size_t first, std::size_t last) {
        for (std::size_t index = first; index < last; ++index) job(apart_[index]);
    });
}

void ViewWork::list(const DrawPlan& plan, DrawLists& lists) {
    divide(plan, [&](std::uint32_t index) { return lists.sources[index].resident; });
    for (const std::uint32_t index : sources_) {
        const BatchSource& source = plan.sources[index];
        pool_of(source).keep_in_place(input_of(source).step);
    }
    lists.draws.assign(plan.draws.size(), {});
    const auto list_into = [&](Workspace& workspace, DrawLists::Contents& contents) {
        contents.chunks.clear();
        contents.index_count = 0;
        for (const std::uint32_t index : workspace.sources)
            workspace.lister.list(plan, index, lists, contents);
    };
    DrawLists::Contents& all = lists.contents;
    list_into(together_, all);
    run_jobs([&](Workspace& workspace) { list_into(workspace, workspace.listed); });

    for (std::size_t job = 0; job < jobs_; ++job) {
        for (const std::uint32_t index : apart_[job].sources) {
            lists.sources[index].first_chunk += static_cast<std::uint32_t>(all.chunks.size());
            for (const std::uint32_t draw : plan.draws_of(plan.sources[index]))
                lists.draws[draw].first_index += all.index_count;
        }
        const DrawLists::Contents& own = apart_[job].listed;
        all.chunks.append_range(own.chunks);
        std::ranges::copy(own.used_indices(),
                          at_least(all.indices, all.index_count + own.index_count) + all.index_count);
        all.index_count += own.index_count;
    }
}

void ViewWork::extract(const DrawPlan& plan, std::span<const DrawLists::Source> listed,
                       Extractor::Output output) {
    divide(plan, [&](std::uint32_t index) { return listed.empty() || !listed[index].resident; });
    const auto extract_into = [&](Workspace& workspace, Extractor::Output& to) {
        for (const std::uint32_t index : workspace.sources)
            workspace.extractor.extract(plan, plan.sources[index], to);
    };
    extract_into(together_, output);
    for (std::size_t job = 0; job < jobs_; ++job) {
        apart_[job].first_byte = output.cursor;
        for (const std::uint32_t index : apart_[job].sources)
            output.cursor += most_stream_bytes(plan, plan.sources[index]);
    }
    run_jobs([&](Workspace& workspace) {
        Extractor::Output own{output.memory, workspace.first_byte, output.batches};
        extract_into(workspace, own);
    });
}

void ViewWork::extract(const DrawPlan& plan, std::span<std::byte> memory, std::vector<Batch>& batches) {
    batches_.clear();
    batches_.resize(plan.draws.size());
    extract(plan, {}, {memory.data(), 0, batches_});
    for (std::optional<Batch>& batch : batches_) {
        if (batch) batches.push_back(*std::move(batch));
    }
    batches_.clear();
}

}  // namespace mote::cpu
