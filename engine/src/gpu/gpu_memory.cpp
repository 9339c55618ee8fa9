// How much memory an effect's pools hold, and how particles pass from one set of pools to another.

#include <algorithm>
#include <ranges>

#include "gpu/gpu_pools.hpp"

namespace mote::gpu {
namespace {

/// Where a word of a particle is in a pool. `word` counts through each particle's columns in turn.
std::size_t place_of(std::size_t word, std::size_t columns) {
    const std::size_t slot = word / columns;
    return (slot / group_size * columns + word % columns) * group_size + slot % group_size;
}

}  // namespace

MemoryUsage GpuPools::usage(std::uint32_t emitter) const {
    const Pool& pool = pools_[emitter];
    return {readback_.population(emitter), pool.slots(), pool.bytes_for(pool.slots())};
}

std::size_t GpuPools::overhead() const {
    return sizeof *this + footprint(pools_, entries_) + inputs_.bytes() + counters_.bytes + extents_.bytes +
           readback_.bytes() + late_bounds_.bytes();
}

void GpuPools::set_bound(std::uint32_t emitter, std::uint32_t bound) {
    Pool& pool = pools_[emitter];
    const std::uint64_t bytes = std::uint64_t{bound} * input_.plan.emitters[emitter].bytes_each;
    shared_.slots += std::uint64_t{bound} - std::exchange(pool.bound, bound);
    shared_.budgeted_bytes += bytes - std::exchange(pool.budgeted_bytes, bytes);
}

bool GpuPools::is_oversized(std::uint32_t emitter, std::size_t least_bytes) {
    if (readback_.output.step == input_.step && readback_.population(emitter) == 0) set_bound(emitter, 0);
    const Pool& pool = pools_[emitter];
    return pool.storage.bytes > least_bytes &&
           pool.storage.bytes / 4 > pool.bytes_for(round_up(pool.bound, group_size));
}

void GpuPools::shrink(std::size_t least_bytes) {
    for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
        if (!is_oversized(emitter, least_bytes)) continue;
        Pool& pool = pools_[emitter];
        device_.shrink(pool.storage, pool.bytes_for(2 * round_up(pool.bound, group_size)));
    }
}

void GpuPools::visit_to_shrink(std::size_t least_bytes) {
    const auto oversized = [&](std::uint32_t emitter) { return is_oversized(emitter, least_bytes); };
    if (std::ranges::none_of(std::views::iota(0U, static_cast<std::uint32_t>(pools_.size())), oversized))
        return;
    device_.visit([&] {
        shrink(least_bytes);
        return Result<>();
    });
}

void GpuPools::trim() {
    visit_to_shrink(0);
    inputs_.trim();
    readback_.trim();
}

Result<std::vector<std::uint32_t>> GpuPools::read_columns(std::uint32_t emitter) {
    if (auto waited = synchronize(); !waited) return waited.error();
    const Pool& pool = pools_[emitter];
    const std::size_t count = readback_.population(emitter);
    std::vector<std::uint32_t> stored(round_up(count, group_size) * pool.columns);
    const Result<> read = device_.visit([&] {
        device_.read(pool.storage.buffer, 0, std::as_writable_bytes(std::span(stored)));
        return Result<>();
    });
    if (!read) return read.error();
    std::vector<std::uint32_t> words(count * pool.columns);
    for (std::size_t word = 0; word < words.size(); ++word)
        words[word] = stored[place_of(word, pool.columns)];
    return words;
}

Result<> GpuPools::load_columns(std::span<const std::vector<std::uint32_t>> particles) {
    const auto fill = [&](Storage& storage, std::span<const std::uint32_t> words, Device::Contents contents,
                          std::size_t most) -> Result<> {
        if (auto made = device_.reserve(storage, words.size_bytes(), contents, most); !made) return made;
        const Result<GLuint> staging = device_.stage(words);
        if (!staging) return staging.error();
        device_.copy(*staging, 0, storage.buffer, 0, words.size_bytes());
        return {};
    };
    capacity_.resume(input_.step);
    rows_ = input_.rows_in_use;
    inputs_stale_ = true;
    shared_.recount = true;
    const Result<> loaded = device_.visit([&]() -> Result<> {
        std::vector<std::uint32_t> counters(counter_words(pools_.size(), rows_));
        for (std::uint32_t emitter = 0; emitter < pools_.size(); ++emitter) {
            Pool& pool = pools_[emitter];
            const std::vector<std::uint32_t>& words = particles[emitter];
            Header header{.count = static_cast<std::uint32_t>(words.size() / pool.columns)};
            for (std::size_t first = 0; DispatchCommand& command : header.living) {
                const std::size_t slots = std::min<std::size_t>(header.count - first, pool.window_slots);
                command = {static_cast<std::uint32_t>(round_up(slots, group_size) / group_size), 1, 1};
                first += slots;
            }
            std::memcpy(&counters[std::size_t{emitter} * words_in<Header>], &header, sizeof header);
            if (words.empty()) continue;

            std::vector<std::uint32_t> stored(round_up(header.count, group_size) * pool.columns);
            for (std::size_t word = 0; word < words.size(); ++word)
                stored[place_of(word, pool.columns)] = words[word];
            for (std::size_t word = kernels::column::owner; word < words.size(); word += pool.columns)
                ++counters[counter_words(pools_.size(), kernels::row_of(words[word])) + emitter];
            if (auto filled =
                    fill(pool.storage, stored, Device::Contents::any, pool.bytes_for(pool.most_slots));
                !filled)
                return filled;
            set_bound(emitter, header.count);
        }
        return fill(counters_, counters, Device::Contents::zeroed, device_.block_size());
    });
    return loaded ? synchronize() : loaded;
}

}  // namespace mote::gpu
