#include "cpu/chunk_store.hpp"

#include <algorithm>
#include <new>

namespace mote::cpu {
namespace {

using lanes::cache_line;

/// Idle chunks of other sizes stay up to this, or a quarter of those in use, so that a steady frame allocates
/// nothing.
constexpr std::size_t least_slack = 4 << 20;
constexpr std::size_t most_headroom = 32 << 20;

std::size_t bytes_of(std::size_t shape) {
    return shape / chunk_strides.size() * chunk_strides[shape % chunk_strides.size()] * sizeof(std::uint32_t);
}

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

std::size_t ChunkStore::reserve(ChunkShape shape, std::size_t chunks) {
    if (shape.index >= stacks_.size()) stacks_.resize(shape.index + 1);
    Stack& stack = stacks_[shape.index];
    if (stack.count >= chunks) return chunks;
    const std::size_t bytes = bytes_of(shape.index);
    const std::size_t in_use = all_bytes_ - idle_bytes_;
    free_others(shape.index, std::max(least_slack, in_use / 4));
    do {
        try {
            const Headroom headroom(memory_ == std::pmr::new_delete_resource()
                                        ? std::min(in_use + chunks * bytes, most_headroom)
                                        : 0);
            // Each goes under the last, so that they are taken in the order of their addresses.
            std::uint32_t* last = nullptr;
            for (; stack.count < chunks; ++stack.count) {
                auto* words = static_cast<std::uint32_t*>(memory_->allocate(bytes, cache_line));
                std::memset(words, 0, bytes);
                void* link = last != nullptr ? static_cast<void*>(last) : static_cast<void*>(&stack.top);
                std::memcpy(words, link, sizeof(void*));
                std::memcpy(link, static_cast<const void*>(&words), sizeof(void*));
                last = words;
                idle_bytes_ += bytes;
                all_bytes_ += bytes;
            }
        } catch (const std::bad_alloc&) {
            if (!free_others(shape.index, 0)) break;
        }
    } while (stack.count < chunks);
    return stack.count;
}

std::uint32_t* ChunkStore::pop(std::uint32_t shape) {
    Stack& stack = stacks_[shape];
    std::uint32_t* words = stack.top;
    std::memcpy(static_cast<void*>(&stack.top), words, sizeof(void*));
    stack.fewest = std::min(stack.fewest, --stack.count);
    idle_bytes_ -= bytes_of(shape);
    return words;
}

void ChunkStore::give_back(ChunkShape shape, std::uint32_t* words) {
    Stack& stack = stacks_[shape.index];
    std::memcpy(words, static_cast<const void*>(&stack.top), sizeof(void*));
    stack.top = words;
    ++stack.count;
    idle_bytes_ += bytes_of(shape.index);
}

void ChunkStore::free_one(std::uint32_t shape) {
    memory_->deallocate(pop(shape), bytes_of(shape), cache_line);
    all_bytes_ -= bytes_of(shape);
}

bool ChunkStore::free_others(std::uint32_t shape, std::size_t bytes) {
    const std::size_t before = idle_bytes_;
    const std::size_t kept = bytes + stacks_[shape].count * bytes_of(shape);
    while (idle_bytes_ > kept) {
        // From the tallest stack, which spares the one chunk that each size needs for its newborn.
        std::uint32_t tallest = 0;
        for (std::uint32_t other = 1; other < stacks_.size(); ++other) {
            if (other != shape && stacks_[other].count > stacks_[tallest].count) tallest = other;
        }
        free_one(tallest);
    }
    return idle_bytes_ != before;
}

void ChunkStore::trim() {
    for (std::uint32_t shape = 0; shape < stacks_.size(); ++shape) {
        for (std::size_t idle = stacks_[shape].fewest; idle > 0; --idle) free_one(shape);
        stacks_[shape].fewest = stacks_[shape].count;
    }
}

void ChunkStore::release() {
    for (Stack& stack : stacks_) stack.fewest = stack.count;
    trim();
}

}  // namespace mote::cpu
