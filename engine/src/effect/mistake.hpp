#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <mote/editing.hpp>

#include "effect/wording.hpp"

namespace mote {

/// The location of a value in an effect, as a linked list on the stack, so that a walk allocates nothing.
/// A path must not outlive its owner.
struct Path {
    const Path* owner = nullptr;
    std::string_view key;  ///< Empty for an entry of a list.
    std::size_t index = 0;

    Path operator/(std::string_view inner) const { return {this, inner}; }
    Path operator[](std::size_t entry) const { return {this, {}, entry}; }

    /// As in "emitter[0].force[1].radius".
    std::string text() const {
        if (!owner) return {};
        const std::string before = owner->text();
        return key.empty() ? wording::join(before, "[", index, "]")
                           : wording::join(before, before.empty() ? "" : ".", key);
    }

    /// The innermost key that says what the value is, in quotes.
    std::string name() const {
        return (key.empty() || key == "range") && owner ? owner->name() : wording::quote(key);
    }
};

using Mistakes = std::vector<Mistake>;

/// One line for each mistake, as `path: message`.
Error to_error(const Mistakes& mistakes);

}  // namespace mote
