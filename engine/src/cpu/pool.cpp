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
    for (const Chunk chunk : chunks_) memory_->deallocate(chunk.words, chunk_bytes(), cache_line);
}

std::uint32_t Pool::population() const {
    return in_use_ == 0 ? 0
                        : static_cast<std::uint32_t>(in_use_ - 1) * chunk_size + chunks_[in_use_ - 1].count;
}

std::uint32_t Pool::reserve(std::uint32_t particles) {
    const auto room = [&] { return (chunks_.size() - in_use_) * chunk_size; };
    if (room() >= particles) return particles;
    try {
        const std::size_t wanted = (in_use_ + particles / chunk_size) * chunk_bytes();
        const Headroom headroom(memory_ == std::pmr::new_delete_resource() ? std::min(wanted, most_headroom)
                                                                           : 0);
        while (room() < particles) {
            chunks_.reserve(std::bit_ceil(chunks_.size() + 1));
            auto* words = static_cast<std::uint32_t*>(memory_->allocate(chunk_bytes(), cache_line));
            std::memset(words, 0, chunk_bytes());
            if (!chunks_.empty()) chunks_.back().next = words;
            chunks_.push_back({words, 0, words});
        }
        return particles;
    } catch (const std::bad_alloc&) {
        return static_cast<std::uint32_t>(room());
    }
}

std::span<Chunk> Pool::open(std::uint32_t particles) {
    const std::size_t first = in_use_;
    for (; particles > 0; particles -= chunks_[in_use_++].count) {
        chunks_[in_use_].count = std::min(particles, chunk_size);
    }
    return chunks().subspan(first);
}

void Pool::compact(const StepKernels& kernels) {
    for (std::size_t first = 0; in_use_ > 0;) {
        Chunk& last = chunks_[in_use_ - 1];
        if (last.count == 0) {
            --in_use_;
        } else if (first + 1 >= in_use_) {
            return;
        } else if (const std::uint32_t gap = chunk_size - chunks_[first].count; gap == 0) {
            ++first;
        } else {
            kernels.move_tail(last, chunks_[first], std::min(gap, last.count), columns_);
        }
    }
}

}  // namespace mote::cpu
