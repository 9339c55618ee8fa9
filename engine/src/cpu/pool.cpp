#include "cpu/pool.hpp"

#include <algorithm>
#include <atomic>

#include "backend/footprint.hpp"

namespace mote::cpu {

Pool::~Pool() {
    for (const List& list : lists_) {
        for (const Chunk& chunk : list.chunks)
            store_->give_back(ChunkShape(columns_.count, chunk.stride), chunk.words);
    }
}

std::size_t Pool::overhead() const {
    std::size_t bytes = footprint(lists_, list_of_row_, free_lists_);
    for (const List& list : lists_) bytes += footprint(list.chunks);
    return bytes;
}

std::uint32_t Pool::list_for(std::uint32_t row, std::uint32_t live) {
    if (live < fewest_alone) return 0;
    if (row < list_of_row_.size() && list_of_row_[row] != 0) return list_of_row_[row];
    // It takes more to get a list than to keep one, so that an instance does not go back and forth.
    if (live < 2 * fewest_alone) return 0;
    list_of_row_.resize(std::max<std::size_t>(list_of_row_.size(), row + 1));
    if (free_lists_.empty()) {
        free_lists_.reserve(std::bit_ceil(lists_.size()));
        lists_.emplace_back();
        free_lists_.push_back(static_cast<std::uint32_t>(lists_.size() - 1));
    }
    const std::uint32_t list = list_of_row_[row] = free_lists_.back();
    free_lists_.pop_back();
    lists_[list].row = row;
    return list;
}

std::uint32_t Pool::reserve(std::uint32_t particles) {
    const std::size_t chunks =
        store_->reserve(ChunkShape(columns_.count), (std::size_t{particles} + chunk_size - 1) / chunk_size);
    return static_cast<std::uint32_t>(std::min<std::size_t>(particles, chunks * chunk_size));
}

std::span<Chunk> Pool::open(std::uint32_t list, std::uint32_t particles) {
    std::vector<Chunk>& chunks = lists_[list].chunks;
    const std::size_t first = chunks.size();
    chunks.reserve(std::bit_ceil(first + particles / chunk_size + 1));
    for (; particles > 0; particles -= chunks.back().count) {
        std::uint32_t* words = store_->take(ChunkShape(columns_.count));
        slots_ += chunk_size;
        if (!chunks.empty()) chunks.back().next = words;
        chunks.push_back({.words = words,
                          .count = std::min(particles, chunk_size),
                          .row = lists_[list].row,
                          .next = words,
                          .elapsed = chunks.empty() ? 0 : chunks.front().elapsed});
    }
    return std::span(chunks).subspan(first);
}

void Pool::close_last(List& list) {
    const Chunk& last = list.chunks.back();
    store_->give_back(ChunkShape(columns_.count, last.stride), last.words);
    slots_ -= last.stride;
    list.chunks.pop_back();
}

void Pool::shrink(Chunk& chunk, const StepKernels& kernels) {
    if (chunk.dead != 0) kernels.purge(chunk, columns_);
    const std::uint32_t stride = stride_for(chunk.count + chunk.count / 4);
    const ChunkShape shape(columns_.count, stride);
    if (store_->reserve(shape, 1) == 0) return;
    std::uint32_t* words = store_->take(shape);
    Chunk large = std::exchange(chunk, {.words = words,
                                        .count = 0,
                                        .row = chunk.row,
                                        .next = words,
                                        .stride = stride,
                                        .elapsed = chunk.elapsed});
    kernels.move_tail(large, chunk, large.count, columns_.count);
    store_->give_back(ChunkShape(columns_.count, large.stride), large.words);
    slots_ -= large.stride - stride;
}

void Pool::compact(std::uint32_t list, const StepKernels& kernels) {
    std::vector<Chunk>& chunks = lists_[list].chunks;
    // A small chunk that has been outgrown is emptied into the newborns'.
    if (chunks.size() > 1 && chunks[0].stride < chunks[1].stride &&
        (chunks.size() > 2 || chunks[0].count + chunks[1].count > chunks[0].stride))
        std::swap(chunks.front(), chunks.back());

    for (std::size_t first = 0; !chunks.empty();) {
        Chunk& last = chunks.back();
        if (last.living() == 0) {
            close_last(lists_[list]);
        } else if (first + 1 >= chunks.size()) {
            break;
        } else if (const std::uint32_t gap = chunks[first].stride - chunks[first].count; gap == 0) {
            ++first;
        } else {
            if (last.dead != 0) kernels.purge(last, columns_);
            kernels.move_tail(last, chunks[first], std::min(gap, last.count), columns_.count);
        }
    }
    if (chunks.size() == 1 && 3 * chunks[0].living() <= chunks[0].stride &&
        chunks[0].stride != chunk_strides.front())
        shrink(chunks[0], kernels);
}

void Pool::keep_in_place(std::uint64_t step) {
    // One renderer may draw several worlds, and one after another at the same address.
    static std::atomic<std::uint64_t> last_stamp = 0;
    copied_ = step;
    for (List& list : lists_) {
        for (Chunk& chunk : list.chunks) chunk.stamp = chunk.stamp != 0 ? chunk.stamp : ++last_stamp;
    }
}

bool Pool::begin_step(std::uint64_t step) {
    constexpr std::uint64_t patience = 16;
    if (copied_ > sampled_since_) {
        sampled_since_ = copied_;
        for (List& list : lists_) {
            for (Chunk& chunk : list.chunks) chunk.sampled = 0;
        }
    }
    return copied_ != 0 && step - copied_ <= patience;
}

void Pool::drop_stamps() {
    for (List& list : lists_) {
        for (Chunk& chunk : list.chunks) chunk.stamp = 0;
    }
}

void Pool::compact_all(const StepKernels& kernels) {
    population_ = 0;
    for (std::uint32_t index = 0; index < lists_.size(); ++index) {
        compact(index, kernels);
        List& list = lists_[index];
        population_ += list.population();
        if (!list.chunks.empty() || list.row == mixed_rows) continue;
        list_of_row_[std::exchange(list.row, mixed_rows)] = 0;
        free_lists_.push_back(index);
    }
}

}  // namespace mote::cpu
