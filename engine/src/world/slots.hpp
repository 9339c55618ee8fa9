#pragma once

#include <bit>
#include <vector>

#include <mote/world.hpp>

#include "backend/footprint.hpp"

namespace mote::world {

/// Values behind handles. A slot's generation is odd while it is in use, so a stale handle never matches.
template <class Name, class T>
class Slots {
public:
    Name add(T value) {
        if (free_.empty()) {
            free_.reserve(std::bit_ceil(slots_.size() + 1));  // So that remove cannot fail.
            slots_.emplace_back();
            free_.push_back(static_cast<std::uint32_t>(slots_.size() - 1));
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        slots_[index].value = std::move(value);
        return {index, ++slots_[index].generation};
    }

    T* find(Name name) {
        const bool matches = name.index < slots_.size() && slots_[name.index].generation == name.generation;
        return matches && name.generation % 2 == 1 ? &slots_[name.index].value : nullptr;
    }

    /// Null for a slot that is not in use.
    T* at(std::uint32_t index) { return find({index, slots_[index].generation}); }
    /// All indices, that of the next `add` too, are below this.
    std::uint32_t index_limit() const { return static_cast<std::uint32_t>(slots_.size() + 1); }

    /// `name` is in use.
    void remove(Name name) {
        ++slots_[name.index].generation;
        free_.push_back(name.index);
    }

    std::uint32_t size() const { return static_cast<std::uint32_t>(slots_.size() - free_.size()); }

    std::size_t bytes() const { return footprint(slots_, free_); }

    template <class Visit>
    void for_each(Visit visit) {
        for (std::uint32_t index = 0; index < slots_.size(); ++index) {
            if (slots_[index].generation % 2 == 1) visit(index, slots_[index].value);
        }
    }

private:
    struct Slot {
        T value{};
        std::uint32_t generation = 0;
    };

    std::vector<Slot> slots_;
    std::vector<std::uint32_t> free_;
};

}  // namespace mote::world
