#pragma once

#include <cstddef>
#include <vector>

namespace mote {

/// The memory that some vectors hold, and the vectors in them.
template <class... T>
std::size_t footprint(const std::vector<T>&... vectors) {
    const auto one = []<class Element>(const std::vector<Element>& vector) {
        std::size_t bytes = vector.capacity() * sizeof(Element);
        if constexpr (requires(Element inner) { inner.capacity(); }) {
            for (const Element& inner : vector) bytes += footprint(inner);
        }
        return bytes;
    };
    return (one(vectors) + ...);
}

/// Empties vectors and frees their memory.
template <class... T>
void release(std::vector<T>&... vectors) {
    ((vectors = std::vector<T>()), ...);
}

}  // namespace mote
