#include "cpu/pool.hpp"

#include <algorithm>

#include "backend/footprint.hpp"

namespace mote::cpu {

Pool::~Pool() {
    for (const List& list : lists_) {
        for (const Chunk chunk : list.chunks) store_->give_back(columns_, chunk.words);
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
        store_->reserve(columns_, (std::size_t{particles} + chunk_size - 1) / chunk_size);
    return static_cast<std::uint32_t>(std::min<std::size_t>(particles, chunks * chunk_size));
}

std::span<Chunk> Pool::open(std::uint32_t list, std::uint32_t particles) {
    std::vector<Chunk>& chunks = lists_[list].chunks;
    const std::size_t first = chunks.size();
    chunks.reserve(std::bit_ceil(first + particles / chunk_size + 1));
    for (; particles > 0; particles -= chunks.back().count) {
        std::uint32_t* words = store_->take(columns_);
        ++chunks_;
        if (!chunks.empty()) chunks.back().next = words;
        chunks.push_back({words, std::min(particles, chunk_size), lists_[list].row, words});
    }
    return std::span(chunks).subspan(first);
}

void Pool::compact(std::uint32_t list, const StepKernels& kernels) {
    std::vector<Chunk>& chunks = lists_[list].chunks;
    for (std::size_t first = 0; !chunks.empty();) {
        Chunk& last = chunks.back();
        if (last.count == 0) {
            store_->give_back(columns_, last.words);
            --chunks_;
            chunks.pop_back();
        } else if (first + 1 >= chunks.size()) {
            return;
        } else if (const std::uint32_t gap = chunk_size - chunks[first].count; gap == 0) {
            ++first;
        } else {
            kernels.move_tail(last, chunks[first], std::min(gap, last.count), columns_);
        }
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
