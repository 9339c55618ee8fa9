#include "cpu/pool.hpp"

#include <algorithm>
#include <new>

namespace mote::cpu {
namespace {

using lanes::cache_line;

constexpr std::size_t most_headroom = 32 << 20;

/// Held while a pool grows on the heap, so that a flood cannot take the last of it. The rest of the step and
/// the host need some to go on with.
class Headroom {
public:
    explicit Headroom(std::size_t bytes) : memory_(bytes != 0 ? ::operator new(bytes) : nullptr) {}
    Headroom(const Headroom&) = delete;
    Headroom& operator=(const Headroom&) = delete;
    ~Headroom() { ::operator delete(memory_); }

private:
    void* memory_;
};

}  // namespace

Pool::~Pool() {
    for (const List& list : lists_) {
        for (const Chunk chunk : list.chunks) memory_->deallocate(chunk.words, chunk_bytes(), cache_line);
    }
    for (std::uint32_t* words : spare_) memory_->deallocate(words, chunk_bytes(), cache_line);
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
    const auto room = [&] { return spare_.size() * chunk_size; };
    if (room() >= particles) return particles;
    try {
        const std::size_t wanted = bytes_in_use() + particles / chunk_size * chunk_bytes();
        const Headroom headroom(memory_ == std::pmr::new_delete_resource() ? std::min(wanted, most_headroom)
                                                                           : 0);
        const auto first_new = static_cast<std::ptrdiff_t>(spare_.size());
        for (; room() < particles; ++allocated_) {
            spare_.reserve(std::bit_ceil(allocated_ + 1));
            auto* words = static_cast<std::uint32_t*>(memory_->allocate(chunk_bytes(), cache_line));
            std::memset(words, 0, chunk_bytes());
            spare_.push_back(words);
        }
        std::reverse(spare_.begin() + first_new, spare_.end());  // They are taken from the back.
        return particles;
    } catch (const std::bad_alloc&) {
        return static_cast<std::uint32_t>(room());
    }
}

std::span<Chunk> Pool::open(std::uint32_t list, std::uint32_t particles) {
    std::vector<Chunk>& chunks = lists_[list].chunks;
    const std::size_t first = chunks.size();
    chunks.reserve(std::bit_ceil(first + particles / chunk_size + 1));
    for (; particles > 0; particles -= chunks.back().count) {
        std::uint32_t* words = spare_.back();
        spare_.pop_back();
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
            spare_.push_back(last.words);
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
