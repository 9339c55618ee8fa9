#include "allocation_counter.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::uint64_t> made = 0;
std::atomic<std::uint64_t> freed = 0;

void release(void* memory) {
    if (memory != nullptr) freed.fetch_add(1, std::memory_order_relaxed);
    std::free(memory);
}

}  // namespace

std::uint64_t mote::test::allocations() {
    return made;
}

std::uint64_t mote::test::live_allocations() {
    return made - freed;
}

// The standard library's other forms call these.

void* operator new(std::size_t size, std::align_val_t alignment) {
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(static_cast<std::size_t>(alignment), sizeof memory), size) != 0)
        throw std::bad_alloc();
    made.fetch_add(1, std::memory_order_relaxed);
    return memory;
}

void* operator new(std::size_t size) {
    return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}

void operator delete(void* memory) noexcept {
    release(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    release(memory);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    release(memory);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    release(memory);
}
