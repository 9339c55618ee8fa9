#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mote::lanes {

/// What a kernel did, as a list of operations on the results of earlier ones.
class Graph {
public:
    using Id = std::uint32_t;

    enum class Type : std::uint8_t { none, boolean, real, integer, word };

    // clang-format off
    enum class Op : std::uint8_t {
        // Pure: two with the same operands are one.
        constant,
        add, subtract, multiply, divide, multiply_high, minimum, maximum, square_root,
        bit_and, bit_or, bit_xor, shift_left, shift_right,
        less, less_equal, equal, both, either, invert, select,
        convert, reinterpret,
        look_up,   ///< Calls a function of the host program whose answer never changes.
        // Values that depend on when they are taken
        load,      ///< Calls a function whose answer may.
        read,      ///< Of a variable.
        // Statements
        perform,   ///< Calls a function for its effect.
        declare, assign, begin_if, begin_loop, break_unless, end,
    };
    // clang-format on

    struct Node {
        Op op;
        Type type;
        std::vector<Id> operands;
        std::uint32_t bits = 0;     ///< Of a constant.
        std::string_view function;  ///< Of a call; a literal.

        auto operator<=>(const Node&) const = default;
    };

    Id add(Node node);
    std::span<const Node> nodes() const { return nodes_; }
    /// By node: whether it is a statement, or one depends on it.
    std::vector<bool> needed() const;

private:
    std::vector<Node> nodes_;
    std::map<Node, Id> in_scope_;  ///< The pure nodes that later ones may use.
    std::vector<Id> blocks_;       ///< The ifs and loops that are open.
};

/// Only `precise` floats are rounded as the CPU's are. GLSL has them from version 4.00 on.
enum class Floats : std::uint8_t { precise, plain };

/// The graph as GLSL statements, without the values that nothing uses.
std::string to_glsl(const Graph& graph, Floats floats = Floats::precise);

}  // namespace mote::lanes
