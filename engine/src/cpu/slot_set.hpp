#pragma once

#include "cpu/chunk.hpp"
#include "lanes/lanes.hpp"

namespace mote::cpu {

/// A bit for each of so many slots, marked a vector of L at a time.
template <class L, std::uint32_t Slots = chunk_size>
class SlotSet {
public:
    static constexpr std::uint32_t size = Slots;

    /// Each vector is marked once.
    void mark(std::uint32_t first, lanes::Mask<L> mask) {
        using lanes::lane_bits;
        const unsigned bits = lane_bits(mask);
        if constexpr (lanes::width<L> >= 8) {
            // Whole bytes need no read, so one vector does not wait for the last.
            for (unsigned byte = 0; byte < lanes::width<L> / 8; ++byte)
                bytes_[first / 8 + byte] = static_cast<Byte>(bits >> 8 * byte);
        } else {
            bytes_[first / 8] = static_cast<Byte>(std::to_underlying(bytes_[first / 8]) | bits << first % 8);
        }
    }

    void add(std::uint32_t slot) { set_word(slot / 64, word(slot / 64) | std::uint64_t{1} << slot % 64); }

    /// Unmarks the slots from `end` on, of the vector that holds it.
    void cut(std::uint32_t end) {
        set_word(end / 64, word(end / 64) & ((std::uint64_t{1} << (end % 64)) - 1));
    }

    SlotSet& operator|=(const SlotSet& other) {
        for (std::uint32_t index = 0; index < words; ++index)
            set_word(index, word(index) | other.word(index));
        return *this;
    }

    /// Of those below `end`, past which there are none.
    std::uint32_t count(std::uint32_t end) const {
        std::uint32_t sum = 0;
        for (std::uint32_t index = 0; index * 64 < end; ++index) sum += std::popcount(word(index));
        return sum;
    }

    /// Calls `visit(slot)` with each, from the last.
    template <class Visit>
    void for_each(std::uint32_t end, Visit visit) const {
        std::uint64_t left[words];
        std::uint32_t occupied = 0;
        for (std::uint32_t index = 0; index * 64 < end; ++index) {
            left[index] = word(index);
            occupied |= (left[index] != 0 ? 1U : 0U) << index;
        }
        // One loop for all words has one hard-to-predict branch.
        while (occupied != 0) {
            const std::uint32_t index = 31 - std::countl_zero(occupied);
            const std::uint32_t bit = 63 - std::countl_zero(left[index]);
            left[index] ^= std::uint64_t{1} << bit;
            occupied ^= (left[index] == 0 ? 1U : 0U) << index;
            visit(index * 64 + bit);
        }
    }

private:
    /// A store of a plain byte might change anything, as far as the compiler knows.
    enum class Byte : std::uint8_t {};
    static constexpr std::uint32_t words = Slots / 64 + 1;

    std::uint64_t word(std::size_t index) const {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes_ + 8 * index, sizeof bits);
        return bits;
    }
    void set_word(std::size_t index, std::uint64_t bits) {
        std::memcpy(bytes_ + 8 * index, &bits, sizeof bits);
    }

    alignas(8) Byte bytes_[8 * words] = {};
};

}  // namespace mote::cpu
